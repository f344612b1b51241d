import { describe } from '../../internal/validate';
import { hashTree } from '../../math/hash';
import { type GameEvent, hasView } from '../../sim/definition';
import type { SimulationRunner } from '../../sim/runner';
import { copyState } from '../../sim/state';
import { JumpWatch, RoomItems, Viewpoint } from '../snapshots';
import { limitError, NetError } from '../transport';
import { Encoded } from '../wire';
import { MAX_WAITING_EVENT_BYTES, type QueuedEvent } from './event-outbox';
import type { RemoteClient } from './remote-client';
import type { RemoteSpectator } from './remote-spectator';
import type { RoomPhase } from './remote-viewer';
import type { CheckedRoomSettings } from './room';
import { type RoomSessions, showsSpectators, spectatorDelayTicks } from './room-sessions';
import { SpectatorFeed } from './spectator-feed';

/** Hands each tick's events and snapshots to the players and spectators who may see them. */
export class RoomOutput {
  readonly #runner: SimulationRunner;
  readonly #sessions: RoomSessions;
  readonly #revealRandom: boolean;
  readonly #roomItems: RoomItems | undefined;
  readonly #jumpWatch: JumpWatch | undefined;
  /** Keyed by client, so that a seat's next holder starts afresh. */
  readonly #viewpoints = new WeakMap<RemoteClient, Viewpoint>();
  /** The one viewpoint of all the players, if the game has no view. */
  readonly #sharedViewpoint: Viewpoint | undefined;
  /** Undefined in a room that shows spectators nothing. */
  readonly #feed: SpectatorFeed | undefined;
  readonly #intervalTicks: number;
  /** The tick at the start of the latest frame, and for how many milliseconds none has followed. */
  readonly #pause = { tick: 0, durationMs: 0 };

  constructor(runner: SimulationRunner, sessions: RoomSessions, settings: CheckedRoomSettings) {
    const { game } = runner;
    this.#runner = runner;
    this.#sessions = sessions;
    this.#revealRandom = settings.revealRandom;
    this.#roomItems = RoomItems.of(runner);
    this.#jumpWatch = JumpWatch.of(runner);
    if (!hasView(game)) this.#sharedViewpoint = new Viewpoint(runner, 0, settings.revealRandom);
    this.#intervalTicks = Math.max(Math.round(game.hz / settings.snapshotRate), 1);
    if (settings.spectators && showsSpectators(game)) {
      this.#feed = new SpectatorFeed(
        runner,
        this.#roomItems,
        spectatorDelayTicks(settings, game.hz),
      );
    }
  }

  /** Queues the events of the tick that has just run. */
  noteTick(events: readonly GameEvent[]): void {
    for (const event of events) this.#queueEvent(event);
    const watch = this.#jumpWatch;
    watch?.observeTick();
    for (const client of this.#sessions.sessions) {
      if (!client.isInGame) continue;
      const viewpoint = this.viewpointOf(client);
      if (watch) viewpoint.observeJumps(watch);
      if (!watch || this.#isDue(client.seat)) viewpoint.observeTick();
    }
    const feed = this.#feed;
    if (!feed) return;
    this.#forEachSpectator(({ followed }) => feed.observe(followed));
    const followed = Array.from(this.#sessions.spectators, (each) => each.followed);
    this.#tellSpectators(feed.advance(this.#isDue(0), followed));
  }

  /**
   * Sends the snapshots of the tick that has just run. Players with views of their own take turns
   * over the ticks of a cycle, so that no tick has all the work. Players who share one snapshot get
   * it in the same tick, which is less work still.
   */
  sendDueSnapshots(): void {
    if (this.#sharedViewpoint) return this.#isDue(0) ? this.#sendToAll('running') : undefined;
    for (const client of this.#sessions.sessions)
      if (this.#isDue(client.seat)) this.#sendTo(client, 'running');
    if (this.#isDue(0)) this.#showSpectators('running');
  }

  /** Sends what is due in a frame of that much real time, whether or not a tick runs in it. */
  startFrame(delta: number): void {
    const sessions = this.#sessions;
    this.#sendWhilePaused(delta);
    for (const viewers of [sessions.sessions, sessions.spectators])
      for (const viewer of viewers) if (sessions.transportOf(viewer)) viewer.flush();
  }

  /** Sends the last tick of a match that has its result. Nothing is left for a delay to protect. */
  conclude(): void {
    if (this.#feed) this.#tellSpectators(this.#feed.catchUp());
    this.#sendToAll('ended');
  }

  viewpointOf(client: RemoteClient): Viewpoint {
    let viewpoint = this.#sharedViewpoint ?? this.#viewpoints.get(client);
    if (!viewpoint) {
      viewpoint = new Viewpoint(this.#runner, client.seat, this.#revealRandom, this.#roomItems);
      this.#viewpoints.set(client, viewpoint);
    }
    return viewpoint;
  }

  dispose(): void {
    this.#feed?.dispose();
  }

  #isDue(offsetTicks: number): boolean {
    return (this.#runner.tick + offsetTicks) % this.#intervalTicks === 0;
  }

  #sendToAll(phase: RoomPhase): void {
    for (const client of this.#sessions.sessions) this.#sendTo(client, phase);
    this.#showSpectators(phase);
  }

  #sendTo(client: RemoteClient, phase: RoomPhase): void {
    const sessions = this.#sessions;
    const { tick } = this.#runner;
    if (!client.isInGame || !sessions.transportOf(client)) return;
    client.checkLink(tick);
    if (!client.wantsSnapshot(tick, phase)) return;
    const snapshot = this.viewpointOf(client).snapshot(client.ownCommands);
    const commands = sessions.settledCommands(client) || undefined;
    client.sendSnapshot(
      snapshot,
      this.#roomItems,
      { input: client.inputs.newest, commands },
      phase,
    );
  }

  #showSpectators(phase: RoomPhase): void {
    this.#forEachSpectator((spectator) => {
      if (this.#sessions.transportOf(spectator)) spectator.show(this.#feed!, phase);
    });
  }

  /**
   * Sends snapshots while no tick runs. A game may pause between two snapshots, as at its end, and
   * clients must still get its last ticks.
   */
  #sendWhilePaused(delta: number): void {
    const pause = this.#pause;
    const { tick, game } = this.#runner;
    pause.durationMs = tick === pause.tick ? pause.durationMs + delta : 0;
    pause.tick = tick;
    if (pause.durationMs < 2 * this.#intervalTicks * (1000 / game.hz)) return;
    pause.durationMs = 0;
    this.#sendToAll('paused');
  }

  #queueEvent(event: GameEvent): void {
    const { tick } = this.#runner;
    const { audience } = event;
    const queued = { tick, encoded: encodeEvent(tick, event) };
    for (const client of this.#sessions.sessions)
      if (client.isInGame && (audience?.includes(client.seat) ?? true)) this.#tell(client, queued);
    if (!audience) this.#feed?.addEvent(queued);
  }

  /**
   * Runs work that may call the game's `spectatorView`. A spectator chooses that function's argument,
   * so an error from it ends only that spectator's watch, and not the players' match.
   */
  #forEachSpectator(work: (spectator: RemoteSpectator) => void): void {
    const { call, game } = this.#runner;
    for (const spectator of this.#sessions.spectators) {
      try {
        work(spectator);
      } catch (error) {
        if (!game.spectatorView) throw error;
        console.error("%s: a spectator's view failed:", call, error);
        const problem = "the game's spectatorView has failed on the server";
        this.#sessions.expel(spectator, new NetError('failed', problem));
      }
    }
  }

  #tellSpectators(events: readonly QueuedEvent[]): void {
    for (const event of events)
      for (const spectator of this.#sessions.spectators) this.#tell(spectator, event);
  }

  #tell(viewer: RemoteClient | RemoteSpectator, event: QueuedEvent): void {
    viewer.events.add(event);
    if (viewer.events.bytes <= MAX_WAITING_EVENT_BYTES) return;
    const what = 'too many events wait for this client';
    this.#sessions.expel(viewer, limitError(what, 'on their bytes', MAX_WAITING_EVENT_BYTES));
  }
}

function encodeEvent(tick: number, event: GameEvent): Encoded {
  try {
    return new Encoded([tick, copyState(event)]);
  } catch (error) {
    // Hashing meets the same bad value, and throws an error that names the event.
    hashTree(`emit (${describe(event.type)}, in tick ${tick})`, 'event', event);
    throw error;
  }
}
