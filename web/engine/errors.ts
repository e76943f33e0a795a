import type { InputProblem } from './types/commands.ts';

/** Bad input, with the path of the field at fault. The field is empty where none is. */
export class EngineError extends Error implements InputProblem {
  override readonly name = 'EngineError';
  readonly field: string;
  readonly range: InputProblem['range'];

  constructor(field: string, message: string, range?: InputProblem['range']) {
    super(message);
    this.field = field;
    this.range = range;
  }
}

/** The fault is not the input's: the engine did not load, or it died. */
export class EngineFailure extends EngineError {
  constructor(what: string, cause: unknown) {
    super('', `The engine ${what}: ${messageOf(cause)}`);
  }
}

/** An error whose message starts with its field, as the engine's own do. */
export function badInput(field: string, cause: string): EngineError {
  return new EngineError(field, `${field}: ${cause}`);
}

/** A problem from one of the engine's replies, as an error to throw. */
export function errorOf({ field, message, range }: InputProblem): EngineError {
  return new EngineError(field, message, range);
}

export function aborted(): DOMException {
  return new DOMException('The answer is no longer wanted.', 'AbortError');
}

/** Whether a call was cancelled, or overtaken by a newer one on its channel. */
export function isAborted(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
