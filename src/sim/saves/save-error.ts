import { escapeControls } from '../replay';

/** The error with which `match.load` refuses a text. The match is then as it was before the call. */
export class SaveError extends Error {
  override readonly name = 'SaveError';

  constructor(problem: string, options?: ErrorOptions, call = 'match.load') {
    super(`${call}: ${escapeControls(problem)}`, options);
  }
}

/** Runs one part of a load, and turns whatever that throws into a `SaveError`. */
export function refuseOnError<T>(problem: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message : String(cause);
    throw new SaveError(`${problem}: ${detail}`, { cause });
  }
}
