import { Observable, Subscription } from 'rxjs';
import { Emitter } from '../../internal/emitter';
import type { FrameSource, LoopRunner, TimelineNode } from '../../loop/core';
import { type Stage, tickSlot } from '../../loop/schedule';
import type { Tick } from '../../time/frames';
import { channelsOf, type TraceListener } from '../channels';
import {
  type Entry,
  type FrameEntry,
  isInnerSpeed,
  isOutside,
  type Moment,
  MOMENTS,
  type Recording,
} from '../format';
import { ChecksumVerifier, type Divergence } from './checksums';
import { addFirstHold } from './first-hold';
import { InnerSpeeds } from './inner-speeds';
import { RecordedWorld, type SendInput } from './recorded-world';

/** The reason with which a player holds the ticks that were held when they were recorded. */
export const RECORDED_HOLD = 'the recording has no further tick in this frame';

export interface PlayerOptions {
  readonly sendInput: SendInput;
  /** Whether playing stops where the ticks or the checksums first differ from the recording. */
  readonly verify: boolean;
  /** Whether to give back the loop's own pauses and scales that the game does not make in its ticks. */
  readonly viewPauses?: boolean;
  /** The tick to stop after. By default the whole recording plays. */
  readonly lastTick?: number | undefined;
  /** Called whenever the loop is started. */
  readonly onStart?: () => void;
}

/**
 * Drives a loop from a recording, in place of its clock. Its owner calls `playFrame` until
 * `isFinished`. Entries that came inside a frame are given back as their stage begins.
 */
export class Player {
  /** Set where a verified game first leaves the recording. */
  divergence: Divergence | undefined;
  /** Whether a tick has come in another frame than in the recording. */
  hasDrifted = false;
  /** Whether the loop is stopped because the recording has it so, and not because its game has. */
  hasStoppedLoop = false;
  readonly #loop: LoopRunner;
  readonly #clock: FrameSource;
  readonly #frames = new Emitter<FrameEntry>();
  /** The entries that happen in turn. Requests and checksums are looked up by name instead. */
  readonly #entries: readonly Entry[];
  #next = 0;
  #framesLeft: number;
  #isInFrame = false;
  /** The loop's subscription to the frames, as the previous frame or start left it. */
  #connection: Subscription | undefined;
  /** Whether a start has been played since the previous frame. */
  #hasRestarted = false;
  readonly #lastTick: number;
  readonly #world: RecordedWorld;
  readonly #speeds: InnerSpeeds;
  readonly #verifier: ChecksumVerifier | undefined;
  readonly #hooks = new Subscription();

  /** Make the player before the game, and before the loop is started. */
  constructor(loop: LoopRunner, { entries }: Pick<Recording, 'entries'>, options: PlayerOptions) {
    this.#loop = loop;
    this.#entries = entries.filter((entry) =>
      isOutside(entry)
        ? entry.moment !== 'subscription'
        : entry.kind !== 'subscription' && entry.kind !== 'read' && entry.kind !== 'checksum',
    );
    this.#framesLeft = entries.filter(({ kind }) => kind === 'frame').length;
    this.#lastTick = options.lastTick ?? Infinity;
    this.#world = new RecordedWorld(loop, entries, {
      sendInput: options.sendInput,
      onUnmatched: (divergence) => {
        // A recording may have been saved just before the request.
        if (options.verify && this.#next < this.#entries.length) this.divergence ??= divergence;
      },
    });
    this.#speeds = new InnerSpeeds(this.#world, !!options.viewPauses);
    this.#verifier = options.verify ? new ChecksumVerifier(entries) : undefined;

    this.#clock = loop.source;
    loop.source = {
      value$: new Observable<FrameEntry>((subscriber) => {
        this.#frames.add(subscriber);
        options.onStart?.();
      }),
      count: (frames, { delta, timestamp }: FrameEntry) => void frames.add(delta, timestamp),
      inject: (reading) => this.#clock.inject(reading),
    };
    this.#attach();
  }

  get isFinished(): boolean {
    const { lifetime, counter } = this.#loop.game;
    const hasRunOut = this.#next === this.#entries.length || counter.index >= this.#lastTick;
    return hasRunOut || !!this.divergence || !!lifetime.closeReason;
  }

  /** The frame that `playFrame` will play, if any is left. */
  get nextFrame(): FrameEntry | undefined {
    for (let i = this.#next, entry; (entry = this.#entries[i]); i++) {
      if (entry.kind === 'frame') return entry;
    }
    return undefined;
  }

  /** Gives the game what came before the next frame, and then runs that frame. */
  playFrame(): void {
    for (this.#catchUp(); !this.isFinished; this.#catchUp()) {
      const position = this.#next;
      const entry = this.#entries[position]!;
      if (entry.kind === 'step' || entry.kind === 'held step') this.#loop.advance(1);
      // A step that has run has moved on by itself.
      if (this.#next === position) this.#next++;
      if (isInnerSpeed(entry)) this.#speeds.add(entry);
      else if (isOutside(entry)) this.#world.give(entry);
      if (entry.kind === 'frame') return this.#runFrame(entry);
    }
  }

  /** Runs a frame that the recording does not have. Call this once the player has finished. */
  playExtraFrame(timestamp: number, delta: number): void {
    this.#world.endToolPauses();
    this.#runFrame({ kind: 'frame', timestamp, delta, restarts: false });
  }

  /** Looks for recorded values that never came. Call this once the player has finished. */
  verifyEnd(): void {
    const isCutShort = this.#loop.game.counter.index >= this.#lastTick;
    if (!isCutShort) this.#verifyBefore(Infinity);
  }

  /** Gives the loop its clock back for its next start, and the game its real sources. */
  release(): void {
    this.#hooks.unsubscribe();
    this.#loop.source = this.#clock;
    this.#world.release();
  }

  #attach(): void {
    const { game, observers } = this.#loop;
    const { traceListeners } = channelsOf(this.#loop);
    const verify: TraceListener = (name, notification) => {
      if (!notification) return this.#verifier?.noteTraced(name);
      if (notification.kind !== 'N') return;
      const [tick, isLastFrame] = [game.counter.index, !this.#framesLeft];
      this.divergence ??= this.#verifier?.check(name, notification.value, tick, isLastFrame);
    };
    traceListeners.add(verify);
    this.#hooks.add(() => traceListeners.delete(verify));
    this.#hooks.add(
      addFirstHold(this.#loop, (isHeldByGame) =>
        this.#isHolding(isHeldByGame) ? RECORDED_HOLD : undefined,
      ),
    );
    this.#hooks.add(this.#addRealSlot());
    this.#hooks.add(
      observers.add({
        frameStarted: () => this.#startFrame(),
        tickStarted: () => this.#startTick(),
        slotStarted: (_, stage) => this.#giveThrough(stage, true),
        tickEnded: () => this.#giveThrough('post'),
        frameEnded: () => this.#endFrame(),
        speedChanged: (timeline, reason) =>
          this.#speeds.noteChange(timeline as TimelineNode, reason),
      }),
    );
  }

  /**
   * What came in real time, such as a pad's press, may pause or resume the loop for the same frame.
   * This empty slot has it given back in time, even if the game has no slots in real time.
   */
  #addRealSlot(): Subscription {
    const { group, tickChannel } = this.#loop.real;
    const slot = tickSlot('playback', { phase: 'post', order: Number.MAX_VALUE });
    return new Observable<Tick>((subscriber) =>
      group.schedule.add(slot, tickChannel, subscriber),
    ).subscribe(() => this.#speeds.settle());
  }

  /** Plays the stops, starts and inner changes of speed that are next, between two frames. */
  #catchUp(): void {
    for (let entry; !this.isFinished && (entry = this.#entries[this.#next]!);) {
      const isSpeed = isInnerSpeed(entry) && entry.moment === 'between';
      if (!isSpeed && entry.kind !== 'stop' && entry.kind !== 'start') break;
      this.#next++;
      if (isInnerSpeed(entry)) this.#speeds.add(entry);
      else if (entry.kind === 'start') {
        this.#start(true);
        this.#hasRestarted = true;
      } else {
        this.hasStoppedLoop ||= !!this.#loop.connection;
        this.#loop.stop();
      }
    }
    this.#speeds.settle();
  }

  #start(restarts: boolean): void {
    const loop = this.#loop;
    // If the game has restarted the loop itself, the connection is new already.
    if (restarts && loop.connection === this.#connection) loop.stop();
    loop.start();
    this.#connection = loop.connection;
    this.hasStoppedLoop = false;
  }

  #runFrame(frame: FrameEntry): void {
    this.#start(frame.restarts && !this.#hasRestarted);
    this.#hasRestarted = false;
    if (this.#framesLeft) this.#framesLeft--;
    this.#frames.emit(frame);
  }

  #isHolding(isHeldByGame: () => boolean): boolean {
    if (this.divergence || this.#loop.game.counter.index >= this.#lastTick) return true;
    // The game may call `advance` in the middle of its reaction to an entry.
    if (!this.#isInFrame) this.#catchUp();
    this.#giveThrough('post');
    // The loop has looked for a pause before it asks its holds.
    if (this.#isInFrame && this.#loop.game.paused) return true;
    const kind = this.#entries[this.#next]?.kind;
    if (kind === (this.#isInFrame ? 'hold' : 'held step')) {
      this.#next++;
      return true;
    }
    // A file may have no entry for an `advance` that had to wait for a job.
    if (!this.#isInFrame) return kind !== 'step' && isHeldByGame();
    // The page may have stopped the loop before the frame's last tick.
    return kind !== 'tick' && !!this.nextFrame?.restarts;
  }

  #startFrame(): void {
    this.#isInFrame = true;
    this.#verifySpeeds(this.#loop.game.counter.index);
    this.#speeds.startFrame();
  }

  #verifySpeeds(latestTick: number): void {
    const missing = this.#speeds.findMissing(latestTick);
    if (this.#verifier) this.divergence ??= missing;
  }

  #startTick(): void {
    const tick = this.#loop.game.counter.index;
    this.#verifyBefore(tick);
    if (this.#entries[this.#next]?.kind === (this.#isInFrame ? 'tick' : 'step')) this.#next++;
    // A recording may have been saved in the middle of its last frame.
    else if (this.#framesLeft) this.#noteTicksDiffer(tick, 'earlier');
  }

  #verifyBefore(tick: number): void {
    this.#verifySpeeds(Math.min(tick - 1, this.#loop.game.counter.index));
    if (!this.#verifier) return;
    this.divergence ??= this.#world.findAmbiguity(tick) ?? this.#verifier.findMissing(tick);
  }

  #endFrame(): void {
    this.#isInFrame = false;
    const { index } = this.#loop.game.counter;
    for (let entry; index < this.#lastTick; this.#next++) {
      this.#giveThrough('draw');
      entry = this.#entries[this.#next];
      if (entry?.kind === 'tick') this.#noteTicksDiffer(index + 1, 'later');
      else if (entry?.kind !== 'hold') return;
    }
  }

  /**
   * Gives the game the next entries that came in this stage, or in an earlier one.
   *
   * @param isStageRunning - Whether a slot of this stage may yet subscribe to an entry's stream.
   */
  #giveThrough(stage: Stage, isStageRunning = false): void {
    const speeds = this.#speeds;
    for (let entry; (entry = this.#entries[this.#next]) && isOutside(entry);) {
      if (!isDue(entry.moment, stage, isStageRunning)) break;
      const mayBeEarly = isStageRunning && entry.moment === stage;
      if (mayBeEarly && this.#world.isEarly(entry, this.#loop.game.counter.index)) break;
      this.#next++;
      if (speeds.moment !== entry.moment) speeds.settle();
      if (isInnerSpeed(entry)) speeds.add(entry);
      else this.#world.give(entry);
    }
    if (!isStageRunning || speeds.moment !== stage) speeds.settle();
  }

  #noteTicksDiffer(tick: number, when: 'earlier' | 'later'): void {
    this.hasDrifted = true;
    if (!this.#verifier) return;
    this.divergence ??= {
      tick,
      message:
        `tick ${tick} comes in ${when === 'earlier' ? 'an earlier' : 'a later'} frame than in the recording. ` +
        'Something has paused, scaled or held the loop in one run and not in the other',
    };
  }
}

function isDue(moment: Moment, stage: Stage, isStageRunning: boolean): boolean {
  // The slots of a tick's phases that run before the feed are those of real time.
  if (moment === 'feed') return !isStageRunning || isDue('blend', stage, isStageRunning);
  return moment !== 'between' && MOMENTS.indexOf(moment) <= MOMENTS.indexOf(stage);
}
