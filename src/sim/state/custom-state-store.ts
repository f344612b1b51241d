import { fail } from '../../internal/validate';
import type { Simulation } from '../definition';
import { hashState } from './copy-state';
import type { StateStore } from './state-store';

type Hooks<State> = Pick<Simulation<State, unknown>, 'save' | 'load' | 'checksum' | 'dispose'>;

interface Saved<State> {
  readonly data: unknown;
  /**
   * The live state that `data` matches, and the store's load count at that time. A later load
   * disposes of that state, so `read` returns it only while the count is unchanged.
   */
  source?: { readonly state: State; readonly loadCount: number };
}

/**
 * Stores a state that only the game's own `save` and `load` understand, such as a physics engine's
 * world.
 */
export class CustomStateStore<State> implements StateStore<State, Saved<State>> {
  state: State;
  readonly tableCount = null;
  readonly #call: string;
  readonly #hooks: Hooks<State>;
  #loadCount = 0;

  constructor(call: string, state: State, hooks: Hooks<State>) {
    this.state = state;
    this.#call = call;
    this.#hooks = hooks;
  }

  advance(step: (state: State) => State): void {
    this.state = step(this.state);
  }

  holdStill(): void {}

  save(): Saved<State> {
    const data = this.#hooks.save!(this.state);
    if (data === undefined) fail(this.#call, 'what save returns', 'plain data', data);
    return { data, source: { state: this.state, loadCount: this.#loadCount } };
  }

  load(saved: Saved<State>): void {
    const old = this.state;
    const state = this.#hooks.load!(saved.data);
    if (state === undefined) fail(this.#call, 'what load returns', 'a state', state);
    this.state = state;
    saved.source = { state, loadCount: ++this.#loadCount };
    if (old !== state) this.#hooks.dispose?.(old);
  }

  read({ source }: Saved<State>): State {
    return source?.loadCount === this.#loadCount ? source.state : this.state;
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

  dispose(): void {
    this.#hooks.dispose?.(this.state);
  }
}
