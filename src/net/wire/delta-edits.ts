import { NetError } from '../transport';

/** The payload is the delta of one part, or bytes to write over as many. */
export const CHANGE = 0;
/** The payload is an element, bytes, or a field: `[key, value]`, or `[key]` if it is `undefined`. */
export const INSERT = 1;
/** The payload is how many parts or bytes to leave out. */
export const REMOVE = 2;
const ACTIONS = 3;

/** The first value of an edit: its action, and how many parts to keep before it. */
export function codeOf(action: number, kept: number): number {
  return kept * ACTIONS + action;
}

/** How many parts an edit keeps before a change, or -1 if its code is anything but a change. */
export function keptBeforeChange(code: unknown): number {
  return isCount(code) && code % ACTIONS === CHANGE ? code / ACTIONS : -1;
}

/**
 * Edits to the elements, fields or bytes of a base, from its start to its end. Each edit is two
 * values. The first packs the action with how many parts to keep before it. The second is the
 * payload.
 */
export class EditWriter {
  readonly edits: unknown[] = [];
  #position = 0;

  /** Adds an edit at the index `at` of the base, which consumes `span` parts of the base. */
  add(action: number, at: number, span: number, payload: unknown): void {
    this.edits.push(codeOf(action, at - this.#position), payload);
    this.#position = at + span;
  }
}

/** Builds the result of edits. */
export interface Editor {
  keep(from: number, to: number): void;
  /** Returns how many parts of the base the change consumed. */
  change(at: number, payload: unknown): number;
  insert(payload: unknown): void;
}

/** Edits only go forwards, so the result is never more than the base and the payloads. */
export function applyEdits(edits: readonly unknown[], length: number, editor: Editor): void {
  if (edits.length % 2) throw badDelta('an edit has no payload');
  let at = 0;
  for (let index = 0; index < edits.length; index += 2) {
    const code = edits[index];
    const payload = edits[index + 1];
    if (!isCount(code)) throw badDelta('an edit has no place');
    const action = code % ACTIONS;
    const place = at + (code - action) / ACTIONS;
    if (place > length - (action === INSERT ? 0 : 1)) throw badDelta('an edit is past the end');
    editor.keep(at, place);
    at = place;

    if (action === CHANGE) at += editor.change(at, payload);
    else if (action === INSERT) editor.insert(payload);
    else if (isCount(payload)) at += payload;
    else throw badDelta('a removal has no count');
  }
  if (at > length) throw badDelta('an edit is past the end');
  editor.keep(at, length);
}

export function badDelta(cause: string): NetError {
  return new NetError('malformed', `a delta does not fit its base: ${cause}`);
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
