import { defer, type Observable, of, take } from 'rxjs';
import { Emitter } from '../../internal/emitter';
import { fail, requireKnownOptions } from '../../internal/validate';
import type { Loop } from '../../loop/core';
import {
  type GameEvent,
  type GameTypes,
  requireSimulation,
  type Simulation,
  type ValidatedSimulation,
} from '../definition';
import {
  Keyframes,
  type Mismatch,
  type Replay,
  ReplayCursor,
  type ReplayData,
  requireReplay,
} from '../replay';
import type { SimulationRunner } from '../runner';
import { BaseMatch, requireMatchLoop } from './base-match';
import { EventHistory } from './event-history';
import type { Match } from './match';
import { SnapshotRing, unblendedStates } from './snapshot-ring';

export interface PlaybackOptions {
  /** The loop to play on, which must tick at the game's `hz`. The loop's `scale` sets the speed. */
  loop: Loop;
}

/** At the replay's last tick the status is 'ended', or 'cut-off' if the replay is not `whole`. */
export type PlaybackStatus = 'playing' | 'ended' | 'cut-off';

/** How far a {@link Playback} has come. */
export interface PlaybackStats {
  readonly tick: number;
  /** The replay's length, in ticks. */
  readonly ticks: number;
}

/**
 * A replay that plays on a loop. At the end, a playback holds the last state and can still seek.
 */
export interface Playback<State, Event extends GameEvent = GameEvent, Data = unknown> extends Match<
  State,
  Event,
  PlaybackStatus,
  PlaybackStats,
  Data
> {
  /**
   * Emits the first checksum that differs, once playing or seeking has passed it. A late subscriber
   * gets it too.
   */
  readonly mismatch$: Observable<Mismatch>;
  /**
   * Jumps to a tick, clamped to the replay's length. A seek back cancels the events that it undoes,
   * newest first. A seek ahead reports the skipped events as `late`.
   *
   * Between ticks, a seek emits the state at once. During a tick, a seek replaces the next step.
   */
  seek(tick: number): void;
}

const CALL = 'playReplay';

/**
 * Plays a replay on a loop, one replay tick per loop tick, while `state$` is subscribed.
 *
 *     ticks     --x---x---x---x-----x---x
 *     seek      ----------------1--------
 *     state$    --1---2---3---3-1---2---3    (a replay of three ticks)
 *     status$   p---------e-----p-------e
 *
 * @example
 * const playback = playReplay(race, parseReplay(race, text), { loop });
 * playback.state$.pipe(blendStates(loop, lerpRace)).subscribe(draw);
 */
export function playReplay<
  State,
  Input,
  Event extends GameEvent,
  Data = unknown,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, Data, unknown, Types>,
  replay: Replay,
  options: PlaybackOptions,
): Playback<State, Event, Data> {
  const validated = requireSimulation(CALL, game);
  const recorded = requireReplay(CALL, replay, validated);
  const loop = requireMatchLoop(CALL, validated, options);
  requireKnownOptions(CALL, options, ['loop']);
  return new ReplayPlayer(validated, recorded, loop) as Playback<State, Event, Data>;
}

class ReplayPlayer<State, Input, Event extends GameEvent>
  extends BaseMatch<State, Input, Event, PlaybackStatus, PlaybackStats>
  implements Playback<State, Event>
{
  readonly #replay: ReplayData;
  readonly #runner: SimulationRunner<State, Input, Event>;
  readonly #cursor: ReplayCursor<Event>;
  readonly #keyframes: Keyframes;
  readonly #ring: SnapshotRing<State>;
  /** The events up to the furthest tick so far. A seek passes most ticks without running them. */
  readonly #events = new EventHistory<Event>();
  readonly #mismatches = new Emitter<Mismatch>(this.lifetime);
  /** The target of a `seek` that was called during a tick, and waits for `onTick`. */
  #pendingSeekTick: number | undefined;

  readonly mismatch$ = defer(() => {
    const { mismatch } = this.#cursor;
    return mismatch ? of(mismatch) : this.#mismatches.asObservable().pipe(take(1));
  });

  constructor(game: ValidatedSimulation<State, Input, Event>, replay: ReplayData, loop: Loop) {
    super(CALL, game, loop, statusAt(0, replay));
    this.#replay = replay;
    [this.#runner, this.#cursor, this.#keyframes, this.#ring] = this.start(
      replay.seed,
      (runner) => [
        runner,
        new ReplayCursor(runner, replay),
        new Keyframes(runner, replay),
        new SnapshotRing(runner, 1),
      ],
      true,
      replay.header.settings,
    );
    this.attach();
  }

  seek(tick: number): void {
    if (!Number.isInteger(tick)) fail('seek', 'tick', 'a whole number', tick);
    const target = Math.min(Math.max(tick, 0), this.#replay.ticks);
    if (this.isTicking) this.#pendingSeekTick = target;
    else this.runOrFail(() => this.#seekTo(target));
  }

  protected onTick(): void {
    const runner = this.#runner;
    if (this.#pendingSeekTick !== undefined) return this.#seekTo(this.#pendingSeekTick);
    if (this.#cursor.isAtEnd) return this.emitStates(unblendedStates(runner));
    const events = this.#step();
    this.#ring.save();
    this.emitConfirmedEvents(runner.tick, events);
    this.status = statusAt(runner.tick, this.#replay);
    this.emitStates(this.#ring.states());
  }

  protected collectStats(): PlaybackStats {
    return { tick: this.#runner.tick, ticks: this.#replay.ticks };
  }

  #step(): readonly Event[] {
    const events = this.#cursor.step();
    this.#events.set(this.#runner.tick, events);
    this.#keyframes.saveIfDue();
    // The mismatch is emitted at once, because rules that have diverged may throw before a seek
    // ends.
    if (this.#cursor.mismatch) this.#mismatches.emit(this.#cursor.mismatch);
    return events;
  }

  #seekTo(tick: number): void {
    this.#pendingSeekTick = undefined;
    const from = this.#runner.tick;
    this.#keyframes.loadNearest(tick);
    while (this.#runner.tick < tick) this.#step();
    this.#ring.restart();
    for (const report of this.#events.reportJump(from, tick)) this.emitEvent(report);
    this.status = statusAt(tick, this.#replay);
    this.emitStates(unblendedStates(this.#runner));
  }
}

function statusAt(tick: number, { ticks, whole }: Replay): PlaybackStatus {
  if (tick < ticks) return 'playing';
  return whole ? 'ended' : 'cut-off';
}
