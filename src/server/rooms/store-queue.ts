import { noop } from 'rxjs';
import { describe } from '../../internal/validate';
import type { StoreSettings } from './room-store';
import { withTimeout } from './with-timeout';

/** What the store should hold under a name: a save, or nothing. */
interface Write {
  readonly text: string | undefined;
}

/**
 * Stands between a server and a store that may be slow or may fail. Calls for one name go in order,
 * so an old save never lands on a newer one or on a deletion. Of the writes that wait, only the
 * newest is kept. Every failure is reported, and a failed write is tried again.
 */
export class StoreQueue {
  /** The newest write for each name, until the store has confirmed it. */
  readonly #unwritten = new Map<string, Write>();
  /** The call that is under way for each name. The promise never rejects. */
  readonly #running = new Map<string, Promise<void>>();
  /** The timers of failed writes. */
  readonly #retries = new Map<string, ReturnType<typeof setTimeout>>();
  #isClosed = false;

  constructor(
    private readonly settings: StoreSettings,
    private readonly report: (name: string, error: Error) => void,
  ) {}

  /** The names of the saves. A failure is reported, and gives none. */
  async list(): Promise<string[]> {
    const read = async (): Promise<string[]> => {
      const names = (await this.settings.store.list?.()) ?? [];
      return Array.from(names, (name) => requireText('a name from list', name));
    };
    return this.#watch('', 'list its rooms', read()).catch(() => []);
  }

  /** Gives a room's save, if it has one. A failure is reported, and rejects. */
  async load(name: string): Promise<string | undefined> {
    // The store is behind on a write that it has not confirmed.
    const unwritten = this.#unwritten.get(name);
    if (unwritten) return unwritten.text;
    return this.#call(name, 'load', async () => {
      const text = await this.settings.store.load(name);
      return text == null ? undefined : requireText("load's result", text);
    });
  }

  /** Has the store move a save out of the way, if it can. A failure is reported, and rejects. */
  async setAside(name: string): Promise<void> {
    const { store } = this.settings;
    if (!store.setAside) return;
    await this.#call(name, 'set aside', async () => store.setAside!(name));
  }

  /** Saves a room, or deletes its save if `text` is undefined. */
  write(name: string, text: string | undefined): void {
    this.#unwritten.set(name, { text });
    this.#cancelRetry(name);
    this.#sendWrite(name);
  }

  /** Waits for the writes to those names, for a limited time. Reports each that is not confirmed. */
  async flush(
    names: Iterable<string> = new Set([...this.#unwritten.keys(), ...this.#running.keys()]),
  ): Promise<void> {
    const { call, timeoutMs } = this.settings;
    const flushOne = async (name: string): Promise<void> => {
      this.#sendWrite(name);
      while (this.#running.has(name)) await this.#running.get(name);
    };
    await withTimeout(Promise.all(Array.from(names, flushOne)), timeoutMs).catch(noop);
    for (const name of names) {
      if (!this.#unwritten.has(name)) continue;
      const text = `the store has not confirmed the last change to room ${describe(name)}`;
      this.report(name, new Error(`${call}: ${text}`));
    }
  }

  /** Tries nothing again from now on. */
  close(): void {
    this.#isClosed = true;
    for (const name of this.#retries.keys()) this.#cancelRetry(name);
  }

  #sendWrite(name: string): void {
    const write = this.#unwritten.get(name);
    if (!write || this.#running.has(name) || this.#isClosed) return;
    this.#cancelRetry(name);
    const { store } = this.settings;
    const { text } = write;
    const send = async (): Promise<void> => {
      try {
        await (text === undefined ? store.delete(name) : store.save(name, text));
        if (this.#unwritten.get(name) === write) this.#unwritten.delete(name);
      } catch (error) {
        if (this.#unwritten.get(name) === write) this.#retryLater(name);
        throw error;
      }
    };
    this.#call(name, text === undefined ? 'delete' : 'save', send).catch(noop);
  }

  #retryLater(name: string): void {
    if (this.#isClosed) return;
    const retry = setTimeout(() => this.#sendWrite(name), this.settings.saveIntervalMs);
    this.#retries.set(name, retry.unref());
  }

  #cancelRetry(name: string): void {
    clearTimeout(this.#retries.get(name));
    this.#retries.delete(name);
  }

  /** Makes a call once the one before it has settled. One that is given up before then is not made. */
  #call<T>(name: string, verb: string, action: () => Promise<T>): Promise<T> {
    let isGivenUp = false;
    const before = this.#running.get(name) ?? Promise.resolve();
    const result = before.then(() => (isGivenUp ? Promise.reject() : action()));
    const running = result.then(noop, noop).then(() => {
      if (this.#running.get(name) !== running) return;
      this.#running.delete(name);
      if (!this.#retries.has(name)) this.#sendWrite(name);
    });
    this.#running.set(name, running);
    return this.#watch(name, `${verb} room ${describe(name)}`, result).catch((error: unknown) => {
      isGivenUp = true;
      throw error;
    });
  }

  async #watch<T>(name: string, task: string, result: Promise<T>): Promise<T> {
    try {
      return await withTimeout(result, this.settings.timeoutMs, { keepsProcess: false });
    } catch (cause) {
      const detail = cause instanceof Error ? cause.message : describe(cause);
      const text = `${this.settings.call}: the store could not ${task}: ${detail}`;
      const error = new Error(text, { cause });
      this.report(name, error);
      throw error;
    }
  }
}

function requireText(what: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new TypeError(`${what} must be a string, got ${describe(value)}`);
}
