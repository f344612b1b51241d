import { isPlainObject } from '../../internal/data';
import { fail } from '../../internal/validate';
import type { Simulation } from '../definition';
import { hashState, mapState } from './copy-state';
import { partsOfState } from './parts-of-state';
import type { StateStore } from './state-store';

type Hooks<State> = Pick<
  Simulation<State, unknown>,
  'save' | 'load' | 'checksum' | 'dispose' | 'sync'
>;

interface Saved<State> {
  readonly data: unknown;
  /** Whether `data` is from a server's `sync.write`, and not from `save`. */
  readonly isSent?: true;
  /**
   * The live state that `data` matches, and the store's load count at that time. A later load
   * disposes of that state, so `read` returns it only while the count is unchanged.
   */
  source?: { readonly state: State; readonly loadCount: number };
}

/**
 * Stores a state that only the game's own `save` and `load` understand, such as a physics engine's
 * world.
 *
 * A client of a game with `sync` has two states, and `sync.read` updates each in place. The
 * prediction steps one. The other, the mirror, shows the newest snapshot as it came.
 */
export class CustomStateStore<State> implements StateStore<State, Saved<State>> {
  state: State;
  readonly tableCount = null;
  readonly #call: string;
  readonly #hooks: Hooks<State>;
  #loadCount = 0;
  /** Whether `sync.read` made the state, for the present match, and so may reuse it. */
  #isReusable = false;
  #mirror: { readonly state: State; readonly shows: Saved<State> } | undefined;

  constructor(call: string, state: State, hooks: Hooks<State>) {
    this.state = state;
    this.#call = call;
    this.#hooks = hooks;
  }

  peek(): State {
    return this.state;
  }

  advance(step: (state: State) => State): void {
    this.state = step(this.state);
  }

  detach<T extends object>(value: T): T {
    return value;
  }

  keepOriginals(): void {}

  holdStill(): void {}

  save(): Saved<State> {
    const data = this.#hooks.save!(this.state);
    if (data === undefined) fail(this.#call, 'what save returns', 'plain data', data);
    return { data, source: { state: this.state, loadCount: this.#loadCount } };
  }

  load(saved: Saved<State>): void {
    const old = this.state;
    if (saved.isSent) {
      const reuse = this.#isReusable ? old : undefined;
      this.state = this.#readSent(saved, reuse);
      this.#isReusable = true;
      this.#loadCount++;
      if (reuse === undefined || !isBuiltOn(this.state, reuse)) this.#hooks.dispose?.(old);
      return;
    }
    const state = this.#hooks.load!(saved.data);
    if (state === undefined) fail(this.#call, 'what load returns', 'a state', state);
    this.state = state;
    this.#isReusable = false;
    saved.source = { state, loadCount: ++this.#loadCount };
    if (old !== state) this.#hooks.dispose?.(old);
  }

  read(saved: Saved<State>): State {
    if (saved.isSent) {
      const old = this.#mirror;
      if (old?.shows === saved) return old.state;
      const state = this.#readSent(saved, old?.state);
      this.#mirror = { state, shows: saved };
      if (old && !isBuiltOn(state, old.state)) this.#hooks.dispose?.(old.state);
      return state;
    }
    const { source } = saved;
    return source?.loadCount === this.#loadCount ? source.state : this.state;
  }

  readLater(saved?: Saved<State>): () => State {
    const state = saved ? this.read(saved) : this.state;
    return () => state;
  }

  checksum({ data }: Saved<State> = this.save()): number {
    if (!this.#hooks.checksum) return hashState(this.#call, data);
    const hash = this.#hooks.checksum(data);
    if (!Number.isInteger(hash)) fail(this.#call, 'what checksum returns', 'a whole number', hash);
    return hash >>> 0;
  }

  toData({ data }: Saved<State>): unknown {
    return data;
  }

  fromData(data: unknown): Saved<State> {
    return { data };
  }

  toSent(view: unknown): unknown {
    const data = this.#hooks.sync!.write(view as State);
    if (data === undefined) fail(this.#call, 'what sync.write returns', 'plain data', data);
    // A room keeps the data as the base of later deltas, while the state changes in place.
    return this.#copySent(data);
  }

  fromSent(data: unknown): Saved<State> {
    return { data, isSent: true };
  }

  forgetSent(): void {
    const mirror = this.#mirror;
    this.#mirror = undefined;
    this.#isReusable = false;
    if (mirror) this.#hooks.dispose?.(mirror.state);
  }

  dispose(): void {
    try {
      this.forgetSent();
    } finally {
      this.#hooks.dispose?.(this.state);
    }
  }

  #readSent({ data }: Saved<State>, reuse: State | undefined): State {
    // The hook gets a copy, which it may keep in a state that `step` then changes.
    const state = this.#hooks.sync!.read(this.#copySent(data), reuse);
    return state !== undefined
      ? state
      : fail(this.#call, 'what sync.read returns', 'a state', state);
  }

  #copySent(data: unknown): unknown {
    return mapState(`${this.#call}: sync.write`, data, (table) =>
      fail(this.#call, 'what sync.write returns', 'plain data without tables', table),
    );
  }
}

/**
 * Whether `sync.read` has kept what it was offered: the old state itself, or an object in it that
 * is not plain data, such as its world. If not, the old state is left to be disposed of.
 */
function isBuiltOn(state: unknown, old: unknown): boolean {
  if (state === old) return true;
  // A state may be an instance of a class, which `partsOfState` would not look into.
  const partsOf = (whole: unknown): Set<unknown> => partsOfState(Object.values(whole ?? {}));
  const oldParts = partsOf(old);
  const isData = (part: unknown): boolean =>
    Array.isArray(part) || isPlainObject(part) || ArrayBuffer.isView(part);
  return [...partsOf(state)].some((part) => oldParts.has(part) && !isData(part));
}
