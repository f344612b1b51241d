import { noop, type Observable, takeUntil } from 'rxjs';
import { describe } from '../../internal/validate';
import { markRetryable, NetError } from '../../net/transport';
import type { OpenRoom } from './open-room';
import type { StoreSettings } from './room-store';
import { StoreQueue } from './store-queue';

/** How many saves are loaded at once as a server starts. */
const PARALLEL_LOADS = 8;

/**
 * Keeps a save in the store for each match that is under way, and for no other. A save that cannot
 * be restored is never deleted or written over.
 */
export class RoomSaves {
  readonly #queue: StoreQueue;
  /** The open rooms that may have a save in the store. */
  readonly #saved = new Set<string>();

  constructor(
    private readonly settings: StoreSettings,
    private readonly report: (name: string, error: Error) => void,
  ) {
    this.#queue = new StoreQueue(settings, report);
  }

  /** Gives a room's save, if it has one. A failure is reported, and rejects. */
  load(name: string): Promise<string | undefined> {
    return this.#queue.load(name);
  }

  /** Calls `restore` for each name that the store lists, a few at a time. */
  async forEachName(restore: (name: string) => Promise<void>): Promise<void> {
    const names = (await this.#queue.list()).values();
    const work = async (): Promise<void> => {
      for (const name of names) await restore(name);
    };
    await Promise.all(Array.from({ length: PARALLEL_LOADS }, work));
  }

  /** Gives the save of a name that the store has listed. Any failure is reported, and gives none. */
  async loadListed(name: string): Promise<string | undefined> {
    const text = await this.load(name).catch(() => null);
    if (text === undefined) {
      this.#reportCause(
        name,
        'could not be restored',
        new Error('the store lists it, but has no save'),
      );
    }
    return text ?? undefined;
  }

  /** Saves a room whenever `due$` emits, and deletes the save when the room ends. */
  track(name: string, open: OpenRoom, due$: Observable<unknown>, isRestored: boolean): void {
    if (isRestored) this.#saved.add(name);
    const forget = (): void => {
      if (this.#saved.delete(name)) this.#queue.write(name, undefined);
    };
    open.end$.subscribe({ next: forget, error: forget });
    due$.pipe(takeUntil(open.end$)).subscribe({
      next: () => {
        if (!open.isOccupied) forget();
        else if (this.#save(name, () => open.room.save())) this.#saved.add(name);
      },
      error: noop,
    });
  }

  /** Stops a room for a restart. If a match is under way, its last save outlives the room. */
  suspend(name: string, { room, isOccupied }: OpenRoom): void {
    if (isOccupied) this.#saved.delete(name);
    this.#save(name, () => {
      const text = room.suspend();
      return isOccupied ? text : undefined;
    });
  }

  /** Handles a save that `host` does not take. Returns the refusal for a client who asked for it. */
  refuse(name: string, cause: unknown): NetError {
    const canSetAside = this.settings.store.setAside !== undefined;
    // The store is told first, since a subscriber to the report may close the server.
    this.#queue.setAside(name).catch(noop);
    this.reportUnrestored(name, cause, canSetAside ? 'is being set aside' : undefined);
    const error = new NetError('failed', 'the server could not restore this room');
    return canSetAside ? markRetryable(error) : error;
  }

  reportUnrestored(name: string, cause: unknown, fate = 'stays in the store'): void {
    this.#reportCause(name, `could not be restored, and its save ${fate}`, cause);
  }

  /** Waits for a room's last write, for a limited time. */
  flush(name: string): Promise<void> {
    return this.#queue.flush([name]);
  }

  /** Waits for every last write, for a limited time. */
  async close(): Promise<void> {
    await this.#queue.flush();
    this.#queue.close();
  }

  #save(name: string, takeSave: () => string | undefined): boolean {
    try {
      this.#queue.write(name, takeSave());
      return true;
    } catch (cause) {
      this.#reportCause(name, 'could not be saved', cause);
      return false;
    }
  }

  #reportCause(name: string, problem: string, cause: unknown): void {
    const detail = cause instanceof Error ? cause.message : describe(cause);
    const text = `${this.settings.call}: room ${describe(name)} ${problem}: ${detail}`;
    this.report(name, new Error(text, { cause }));
  }
}
