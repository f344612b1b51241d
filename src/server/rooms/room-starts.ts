import { markRetryable, NetError } from '../../net/transport';
import type { RegistrySettings, RoomRequest } from './room-options';
import type { RoomRegistry, RoomStart } from './room-registry';
import { withTimeout } from './with-timeout';

/**
 * Gives what a room opens with, once. A second room from the same save would bring back a match
 * that has ended.
 */
export type TakeStart = () => RoomStart | undefined;

type Registry = Pick<
  RoomRegistry<unknown, never, unknown, never>,
  'has' | 'isDraining' | 'restore' | 'saves'
>;

/** Gives the game's settings for one room: the `settings` option, or the answer of that hook. */
export async function askForSettings(
  { gameSettings, hookTimeoutMs }: RegistrySettings,
  request: unknown,
): Promise<unknown> {
  if (typeof gameSettings !== 'function') return gameSettings;
  const ask = async (): Promise<unknown> => gameSettings(request);
  return withTimeout(ask(), hookTimeoutMs, { keepsProcess: false });
}

/**
 * Finds what a room opens with: its save, or else settings. That takes time, so all who ask for one
 * name meanwhile share one answer, and get one room.
 */
export class RoomStarts {
  readonly #pending = new Map<string, Promise<TakeStart>>();

  constructor(
    private readonly rooms: Registry,
    private readonly settings: RegistrySettings,
  ) {}

  /** Rejects with the reason to refuse the client. */
  async prepare(name: string, request: RoomRequest): Promise<TakeStart | undefined> {
    if (this.rooms.has(name)) return undefined;
    const pending = this.#pending.get(name);
    if (!pending) return this.#share(name, this.#find(name, request));
    // The hook's refusal of another client says nothing of this one, who asks again.
    return pending.catch(() => Promise.reject(notOpenedError()));
  }

  /** Restores each room that the store lists. Every failure is reported. */
  async restoreAll(): Promise<void> {
    const { saves } = this.rooms;
    await saves?.forEachName(async (name) => {
      if (this.rooms.has(name) || this.#pending.has(name)) return;
      const restore = async (): Promise<undefined> => {
        const text = await saves.loadListed(name);
        if (text !== undefined) this.rooms.restore(name, text);
      };
      await this.#share(name, restore());
    });
  }

  async #find(name: string, request: RoomRequest): Promise<RoomStart | undefined> {
    // While the store cannot say whether a name has a save, no new room may take that name.
    const text = await this.rooms.saves?.load(name).catch(() => Promise.reject(notOpenedError()));
    if (text !== undefined) return { restore: text };
    if (this.rooms.isDraining) return undefined;
    return { settings: await askForSettings(this.settings, request) };
  }

  #share(name: string, found: Promise<RoomStart | undefined>): Promise<TakeStart> {
    const pending = found.finally(() => this.#pending.delete(name)).then(takeOnce);
    this.#pending.set(name, pending);
    return pending;
  }
}

function takeOnce(start: RoomStart | undefined): TakeStart {
  const left = [start];
  return () => left.pop();
}

function notOpenedError(): NetError {
  return markRetryable(new NetError('timeout', 'the server could not open this room yet'));
}
