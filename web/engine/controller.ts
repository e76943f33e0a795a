import { readReply, writeRequest } from './engine.ts';
import { EngineFailure, errorOf } from './errors.ts';
import { type Glue, startModule } from './instance.ts';
import { openScenario, type ScenarioSource } from './scenario-source.ts';
import type { InputProblem } from './types/commands.ts';
import type { ControlAdvice, ControllerOptions, Observation } from './types/control.ts';

/** As cpp/bindings/control_bindings.cpp gives it. Only the full module has one. */
interface Session {
  open(request: Uint8Array): string;
  answer(line: Uint8Array): string;
  state(): string;
}

export type FullModule = () => Promise<{ glue: Glue; module: WebAssembly.Module }>;

const encoder = new TextEncoder();

/**
 * Advises a running job, and learns from its steps. It has an instance of the engine to itself, on
 * the calling thread, which is freed with it.
 */
export class Controller {
  readonly #session: Session;

  private constructor(session: Session) {
    this.#session = session;
  }

  /** @internal Use `controller()` of a loaded Shardshift. */
  static async open(
    full: FullModule,
    scenario: ScenarioSource,
    options: ControllerOptions = {},
  ): Promise<Controller> {
    const request = writeRequest({ ...options, scenario: openScenario(scenario) });
    const { glue, module } = await full();
    const started = (await startModule(glue, module)) as unknown as {
      ControlSession: new () => Session;
    };
    const session = new started.ControlSession();
    readReply(guarded(() => session.open(encoder.encode(request))));
    return new Controller(session);
  }

  /** What to run next. A bad observation throws an `EngineError`, and changes nothing. */
  observe(observation: Observation): ControlAdvice {
    const answer: ControlAdvice | { error: InputProblem } = JSON.parse(
      this.answerLine(writeRequest(observation) ?? ''),
    );
    if (!('error' in answer)) return answer;
    throw errorOf(answer.error);
  }

  /** The same from text to text, as `shardshift control` does it: an error is an answer too. */
  answerLine(line: string): string {
    return guarded(() => this.#session.answer(encoder.encode(line)));
  }

  /** Given as `state`, it makes a new controller go on exactly as this one would. */
  state(): string {
    return guarded(() => this.#session.state());
  }
}

function guarded(call: () => string): string {
  try {
    return call();
  } catch (error) {
    throw new EngineFailure('stopped', error);
  }
}
