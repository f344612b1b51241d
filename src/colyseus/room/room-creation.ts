import { describe, fail, requireString } from '../../internal/validate';
import { NetError } from '../../net/transport';
import {
  askForSettings,
  DRAINING_REASON,
  type RegistrySettings,
  type RoomRegistry,
} from '../../server/rooms';
import type { MatchMakerLike } from '../sdk';

type Registry = Pick<
  RoomRegistry<unknown, never, unknown, never>,
  'has' | 'isDraining' | 'isClosed' | 'restore' | 'report' | 'saves'
>;

/** Finds what each Colyseus room of one class starts from: a save, or the game's settings. */
export class RoomCreation {
  /** The saves of the rooms that Colyseus is creating for `restoreAll`, by room id. */
  readonly #restoring = new Map<string, string>();

  constructor(
    private readonly rooms: Registry,
    private readonly settings: RegistrySettings,
  ) {}

  /** The save that Colyseus is creating this room for, if any. */
  saveOf(roomId: string): string | undefined {
    return this.#restoring.get(roomId);
  }

  /** Throws if no new room may open. Colyseus shows the message, and a connector tries again. */
  requireOpen(): void {
    if (this.rooms.isDraining || this.rooms.isClosed) throw new Error(DRAINING_REASON);
  }

  /**
   * Gives a new room's settings. Colyseus shows a client the message of whatever this throws, so
   * only a `NetError` is passed on.
   */
  async readSettings(roomId: string, options: unknown): Promise<unknown> {
    const hide = (error: unknown, message: string): never => {
      if (error instanceof NetError) throw error;
      this.rooms.report({ name: roomId, error });
      throw new Error(message);
    };
    const settings = await askForSettings(this.settings, options).catch((error: unknown) =>
      hide(error, "the room's settings are not available."),
    );
    // The matchmaker would send other players to a room whose game can never start.
    try {
      this.settings.checkGameSettings(settings);
    } catch (error) {
      hide(error, 'the game does not take these settings');
    }
    return settings;
  }

  /** Has Colyseus create a room in this process for each save, under the id that it had. */
  async restoreAll(matchMaker: MatchMakerLike, roomName: string, options: object): Promise<void> {
    const { saves } = this.rooms;
    const call = `${this.settings.call}.restore`;
    if (typeof matchMaker?.handleCreateRoom !== 'function') {
      fail(call, 'matchMaker', 'the matchMaker of @colyseus/core 0.18', matchMaker);
    }
    requireString(call, 'roomName', roomName);
    if (!saves || !this.settings.storage?.store.list) {
      throw new TypeError(`${call}: it needs the option store, with a list method`);
    }
    await matchMaker.onReady;
    await saves.forEachName(async (roomId) => {
      const text = this.rooms.has(roomId) ? undefined : await saves.loadListed(roomId);
      if (text === undefined) return;
      this.#restoring.set(roomId, text);
      try {
        // A process that was killed has left the room's old listing behind.
        await matchMaker.driver.remove(roomId);
        await matchMaker.handleCreateRoom(roomName, options, undefined, roomId);
        if (this.#restoring.has(roomId)) {
          throw new Error(`${describe(roomName)} is not defined as this class`);
        }
      } catch (error) {
        if (this.#restoring.has(roomId)) saves.reportUnrestored(roomId, error);
      } finally {
        this.#restoring.delete(roomId);
      }
    });
  }

  /** Opens our room from its save. The registry reports a failure, so this throws only for Colyseus. */
  restore(roomId: string, text: string): void {
    this.#restoring.delete(roomId);
    if (!this.rooms.restore(roomId, text)) throw new Error('the room could not be restored');
  }
}
