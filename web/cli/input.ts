import { createReadStream, existsSync } from 'node:fs';
import { badInput, EngineError, messageOf } from '../engine/errors.ts';
import { looksLikeLink } from '../engine/link.ts';
import { openScenario } from '../engine/scenario-source.ts';
import { decodeText, textLimitBytes } from '../engine/text.ts';
import type { Scenario } from '../engine/types/scenario.ts';
import { engine } from './engine.ts';
import type { PlainOption } from './options.ts';

const causes: Record<string, string> = {
  EACCES: 'may not be read',
  EISDIR: 'is a folder, not a file',
  ENAMETOOLONG: 'is no file',
  ENOENT: 'does not exist',
};

export function inputName(path: string): string {
  return path === '-' ? 'standard input' : JSON.stringify(path.slice(0, 200));
}

/** What went wrong in reading a file, as bad input in `field`. */
export function readProblem(error: unknown, path: string, field: string): unknown {
  if (error instanceof EngineError) return error;
  const cause = causes[(error as NodeJS.ErrnoException).code ?? ''];
  return badInput(field, `${inputName(path)} ${cause ?? `cannot be read (${messageOf(error)})`}`);
}

export function tooLarge(path: string, field: string): EngineError {
  return badInput(field, `${inputName(path)} is over the limit of ${textLimitBytes / 2 ** 20} MiB`);
}

/** The text of a file, or of standard input for `-`. An error names `field`. */
export async function readText(path: string, field: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > textLimitBytes) throw tooLarge(path, field);
      chunks.push(chunk);
    }
  } catch (error) {
    throw readProblem(error, path, field);
  }
  return decodeText(Buffer.concat(chunks));
}

/** What a SCENARIO argument holds: JSON text or a link, which may itself be in a file. */
export async function readScenarioSource(argument: string): Promise<string> {
  const isLink = looksLikeLink(argument) && !existsSync(argument);
  return isLink ? argument : readText(argument, 'scenario');
}

/** A SCENARIO argument, ready for a request. */
export async function readScenario(
  argument: string,
  options: PlainOption = {},
): Promise<Scenario | string> {
  return withPlainOption(openScenario(await readScenarioSource(argument)), options);
}

export async function withPlainOption(
  scenario: Scenario | string,
  { plain }: PlainOption,
): Promise<Scenario | string> {
  if (!plain) return scenario;
  return { ...(await engine.call('scenario', { scenario })).given, plain_layouts: true };
}
