import { badInput, errorOf, messageOf } from './errors.ts';
import type { CommandName, Commands, InputProblem } from './types/commands.ts';

export type RequestOf<C extends CommandName> = Commands[C]['request'];
export type ResultOf<C extends CommandName> = Commands[C]['result'];

/** The part of a long call that is under way: `done` of `total` "phases searched". */
export interface Stage {
  done: number;
  total: number;
  units: string;
}

/** `fraction` is of the whole call, and never falls. */
export type OnProgress = (fraction: number, stage?: Stage) => void;

export function stageText(stage: Stage | undefined): string {
  if (!stage) return '';
  const { done, total, units } = stage;
  return `${done.toLocaleString('en')} of ${total.toLocaleString('en')} ${units}`;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: OnProgress;
  /**
   * Of a command's calls on one channel, the latest wins. An older one that is already running may
   * still answer, which keeps a drag painting, but never after a newer one has.
   */
  channel?: unknown;
}

export interface Engine {
  call<C extends CommandName>(
    command: C,
    request: RequestOf<C>,
    options?: CallOptions,
  ): Promise<ResultOf<C>>;
}

/** JSON would turn NaN and Infinity into null. As text, they get an error that names the field. */
function keepNonFinite(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

export function writeRequest(request: unknown): string {
  try {
    return JSON.stringify(request, keepNonFinite);
  } catch (error) {
    throw badInput('request', `cannot be written as JSON (${messageOf(error)})`);
  }
}

/** The type is not checked on each call: tests/web/contract holds every command's replies to it. */
export function readReply<Result>(json: string): Result {
  const reply: { result: Result; error?: InputProblem } = JSON.parse(json);
  if (reply.error) throw errorOf(reply.error);
  return reply.result;
}
