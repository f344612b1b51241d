import { findSymbolKey, isPlainArray, isPlainObject, MAX_DEPTH } from '../../internal/data';
import { copyLeaf, NotPlainError, type OnTable } from './copy-state';
import { Shape, Shapes } from './shape';
import type { Tape } from './tape';
import { TapeWriter } from './tape-writer';

/** How many containers in a row a step may drop before the sweep loses its place, and copies the rest. */
const MAX_LOOKAHEAD = 48;
/** How many of its own containers a sweep checks for what a step may have done to them. */
const SPOT_CHECKS = 8;

const NO_SHAPE = /* @__PURE__ */ new Shape([]);

type Fields = Record<string, unknown>;

/**
 * Turns what one step returned into what the next may change: a tree with no shared parts and no -0.
 * A deep copy would do that, but most of a state is still the tree that the step was given. So a sweep
 * looks for each container (an object or an array) among those of its last sweep, in their order. It keeps
 * the objects that it finds, and copies the rest. None is kept twice, since the search only moves forwards.
 *
 *     last sweep      state  ships  a  b  c
 *     step returns    state  ships  a  c  c  SPAWN
 *     this sweep      state  ships' a  c  c' SPAWN'      (' is a copy)
 *
 * The same walk writes the state to a `TapeWriter`.
 */
export class WorkingTree {
  readonly #onTable: OnTable;
  readonly #shapes = new Shapes();
  readonly #rootGuess: Shape[] = [];
  /** The containers of the last sweep's tree, depth first, and the first that may still be found. */
  #own: object[] = [];
  #nextOwn = 0;
  /** The same for the tree that is being made. */
  #made: object[] = [];
  #madeCount = 0;
  #copiesAll = false;
  #nextSpotCheck = 0;
  /**
   * The replacement of each -0 and typed array. These are written last, since a shared container is
   * read twice, and the tape must get the original both times.
   */
  readonly #lateWrites: [container: object, key: string | number, value: unknown][] = [];
  readonly #writer = new TapeWriter();

  constructor(onTable: OnTable) {
    this.#onTable = onTable;
  }

  /**
   * Returns the tree for the next step. Throws a `NotPlainError` if the state is not plain data.
   *
   * @param mustStay - Whether someone else holds the state, so that nothing of it may be kept.
   */
  sweep<State>(state: State, mustStay: boolean): State {
    if (!this.#passesSpotChecks()) this.#own.length = 0;
    try {
      return this.#sweep(state, mustStay) as State;
    } catch {
      // A step may have made a field read-only. Any other error comes again.
      this.#own.length = 0;
      return this.#sweep(state, true) as State;
    }
  }

  /** Builds a tape's tree, which the next sweep then has no need to copy. */
  adopt(tape: Tape): unknown {
    this.#own.length = 0;
    return tape.unpack(this.#own);
  }

  /** The state that the last sweep was given, as it was then. */
  tape(): Tape {
    return this.#writer.toTape();
  }

  #sweep(state: unknown, copiesAll: boolean): unknown {
    this.#copiesAll = copiesAll;
    this.#nextOwn = this.#madeCount = 0;
    this.#writer.restart();
    if (this.#lateWrites.length) this.#lateWrites.length = 0;
    const root = [state];
    this.#sweepItems(root, this.#rootGuess, 0, 0);
    for (const [container, key, value] of this.#lateWrites) (container as Fields)[key] = value;

    const made = this.#made;
    if (made.length > this.#madeCount) made.length = this.#madeCount;
    this.#made = this.#own;
    this.#own = made;
    return root[0];
  }

  /** @param guesses - With `slot`, the place of the guess at the shape of an object in `value`. */
  #sweepObject(value: object, guesses: Shape[], slot: number, depth: number): unknown {
    const isOwn = this.#findOwn(value);
    if (!isOwn && !isPlainContainer(value)) {
      const leaf = copyLeaf(value, this.#onTable);
      // A typed array is the tape's from here on, and the step gets a copy.
      this.#writePart(value);
      return leaf;
    }
    if (depth === MAX_DEPTH) throw new NotPlainError();
    if (Array.isArray(value)) {
      // An array is quick to copy, and its copy drops what a write such as `cells[-1] = 1` has added.
      const items = [...(value as unknown[])];
      this.#made[this.#madeCount++] = items;
      this.#writePart(items.length);
      this.#sweepItems(items, guesses, slot, depth + 1);
      return items;
    }
    // The next step may change an object that this step has frozen, so that needs a copy.
    const isKept = isOwn && !this.#copiesAll && Object.isExtensible(value);
    const fields = isKept ? (value as Fields) : { ...value };
    this.#made[this.#madeCount++] = fields;
    this.#sweepFields(fields, guesses, slot, depth + 1);
    return fields;
  }

  #sweepItems(items: unknown[], guesses: Shape[], slot: number, depth: number): void {
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      if (typeof item === 'number') this.#writeNumber(item, items, i);
      else if (typeof item === 'object' && item !== null) {
        const swept = this.#sweepObject(item, guesses, slot, depth);
        if (swept === item) continue;
        if (ArrayBuffer.isView(swept)) this.#lateWrites.push([items, i, swept]);
        else items[i] = swept;
      } else this.#writePrimitive(item);
    }
  }

  #sweepFields(fields: Fields, guesses: Shape[], slot: number, depth: number): void {
    const guess = guesses[slot] ?? NO_SHAPE;
    const { keys } = guess;
    const shapeIndex = this.#writer.reservePart();
    const fieldGuesses = guess === NO_SHAPE ? [] : guess.guesses;
    let count = 0;
    let isGuessRight = true;
    for (const key in fields) {
      if (count >= keys.length || keys[count] !== key) isGuessRight = false;
      const field = fields[key];
      if (typeof field === 'number') this.#writeNumber(field, fields, key);
      else if (typeof field === 'object' && field !== null) {
        const swept = this.#sweepObject(field, fieldGuesses, count, depth);
        if (swept !== field) {
          if (ArrayBuffer.isView(swept)) this.#lateWrites.push([fields, key, swept]);
          else fields[key] = swept;
        }
      } else if (field === undefined) this.#writePart(field);
      else this.#writePrimitive(field);
      count++;
    }
    const isKnown = isGuessRight && count === keys.length;
    this.#writer.setPart(
      shapeIndex,
      isKnown ? guess : (guesses[slot] = this.#shapes.of(keysIn(fields))),
    );
  }

  /** Looks for a container among the last sweep's: next in turn, or past a few that the step has dropped. */
  #findOwn(container: object): boolean {
    const own = this.#own;
    const end = Math.min(this.#nextOwn + MAX_LOOKAHEAD, own.length);
    for (let i = this.#nextOwn; i < end; i++) {
      if (own[i] !== container) continue;
      this.#nextOwn = i + 1;
      return true;
    }
    return false;
  }

  #writeNumber(number: number, container: object, key: string | number): void {
    // The falsy numbers are NaN and the two zeros.
    if (!number && !Object.is(number, 0)) {
      if (Number.isNaN(number)) throw new NotPlainError();
      this.#lateWrites.push([container, key, 0]);
    }
    this.#writer.writeNumber(number);
  }

  #writePrimitive(value: unknown): void {
    if (typeof value !== 'string' && typeof value !== 'boolean' && value !== null)
      throw new NotPlainError();
    this.#writePart(value);
  }

  #writePart(part: unknown): void {
    this.#writer.setPart(this.#writer.reservePart(), part);
  }

  /**
   * Checks the root and a few other containers in turn for a symbol key or a new prototype.
   * Checking them all would take longer than the sweep. A checksum does check them all.
   */
  #passesSpotChecks(): boolean {
    const own = this.#own;
    for (let i = 0; i < Math.min(SPOT_CHECKS, own.length); i++) {
      const container = own[i && 1 + (this.#nextSpotCheck++ % (own.length - 1))]!;
      if (!isPlainContainer(container)) return false;
    }
    return true;
  }
}

function isPlainContainer(value: object): boolean {
  return isPlainArray(value) || (isPlainObject(value) && !findSymbolKey(value));
}

/** The keys that `for…in` gives, which a polluted `Object.prototype` would add to. */
function keysIn(fields: Fields): string[] {
  const keys: string[] = [];
  for (const key in fields) keys.push(key);
  return keys;
}
