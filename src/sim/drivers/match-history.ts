import { Subject, type Subscription } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import { channelsOf, recorded } from '../../recording/channels';
import type { PackedCommand, PackedData } from '../input';
import type { SimulationRunner } from '../runner';
import type { TickStates } from './match';
import type { Settle } from './pending-outcomes';
import type { SnapshotRing } from './snapshot-ring';

/** What a {@link MatchHistory} needs of its driver. */
export interface HistoryOwner {
  readonly loop: Loop;
  readonly runner: SimulationRunner;
  readonly ring: SnapshotRing<unknown>;
  /** How many ticks the match can go back at most. */
  readonly maxTicks: number;
  /** Runs work in its turn, and never in the middle of a step. */
  run(work: () => void): void;
  /** Gives states to the subscribers of `state$`, and to nobody else. */
  showStates(states: TickStates<unknown>): void;
  rewind(ticks: number): void;
  load(text: string): void;
  send(seat: number | null, sent: PackedCommand): void;
}

/** A call of `match.load`, `match.rewind` or `match.send`. */
type Call =
  | readonly ['load', string]
  | readonly ['rewind by', number]
  | readonly ['send', seat: number | null, type: string, data: PackedData];

/** Recordings store these, so their meanings can never change. A look at null is at the present. */
type Command =
  | readonly ['look', number | null]
  | readonly ['rewind', number]
  | readonly ['after outcome', Call]
  | Call;

/**
 * The kept ticks of a local match, for the overlay to look through.
 *
 * A look loads a past state into the store and emits it. The runner's tick, its pipelines, the
 * events and the replay all stay at the present.
 *
 * The game's subscribers may remember what a look showed them. So looks and rewinds go through the
 * loop's recording, as anything else from outside does, and happen again when it is played. So do
 * the loads, rewinds and commands that the page asks for.
 */
export class MatchHistory {
  readonly #owner: HistoryOwner;
  readonly #commands = new Subject<Command>();
  /** The calls that have been made already, and go through the recording only to be kept. */
  readonly #madeCalls = new WeakSet<Command>();
  /** The calls that the set-up has made again while a recording plays, which has them too. */
  readonly #setUpCalls: Call[] = [];
  /** For each kept tick, the loop's tick that made it. */
  readonly #madeIn: number[] = [];
  /** For each kept tick, the loop's tick at which a rewind last ended there. */
  readonly #rewoundIn: number[] = [];
  /** The past tick that is in the store, if any. */
  #shownTick: number | undefined;
  /** Set while the page hears the outcome of a command that it sent. */
  #isPageListening = false;
  /** The recorded calls that the page made on hearing an outcome. A playback gives them early. */
  readonly #callsAfterOutcomes: Call[] = [];

  constructor(owner: HistoryOwner) {
    this.#owner = owner;
    this.noteTick();
  }

  get newest(): number {
    return this.#owner.runner.tick;
  }

  get oldest(): number {
    return Math.max(this.#owner.ring.oldest, this.newest - this.#owner.maxTicks);
  }

  /** The loop's tick that made a kept tick. */
  loopTickOf(tick: number): number {
    return this.#madeIn[this.#indexOf(tick)]!;
  }

  /** The latest kept tick that had been made by the end of a tick of the loop, if any. */
  tickAt(loopTick: number): number | undefined {
    let [low, high] = [this.oldest, this.newest];
    if (loopTick < this.loopTickOf(low)) return undefined;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.loopTickOf(middle) <= loopTick) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Whether a rewind has undone what the match did in a tick of the loop. */
  wasUndone(loopTick: number): boolean {
    const tick = this.tickAt(loopTick);
    if (tick === undefined || loopTick === this.loopTickOf(tick)) return false;
    return loopTick <= this.#rewoundIn[this.#indexOf(tick)]!;
  }

  /** A kept tick's state, for reading only. Of a game with its own `save`, what that gave. */
  dataAt(tick: number): unknown {
    const { runner, ring } = this.#owner;
    const snapshot = ring.at(tick);
    return runner.game.save ? runner.store.toData(snapshot.saved) : runner.read(snapshot);
  }

  /** Shows a kept tick through `state$`, or without one the present. */
  look(tick?: number): void {
    const past = tick === this.newest ? undefined : tick;
    if (past !== this.#shownTick) this.#send(['look', past ?? null]);
  }

  /** Makes a kept tick the present, as `rewind` does. */
  rewindTo(tick: number): void {
    this.look();
    this.#send(['rewind', tick]);
  }

  /**
   * Runs the work of a public call, and has the loop's recorder keep a call from outside the game.
   * Returns whether the call was kept.
   */
  runCall(call: Call, work: () => void): boolean {
    const { loop } = this.#owner;
    const { player, recorder } = channelsOf(loopOf(loop));
    // A recording has only whole ticks, so a tick that is being stepped slot by slot ends first.
    loopOf(loop).game.group.suspended?.finish();
    const isAfterOutcome = this.#isPageListening;
    let isKept = false;
    this.#isPageListening = false;
    try {
      if (recorder) isKept = recorder.runCall(work) || isAfterOutcome;
      else work();
    } finally {
      this.#isPageListening = isAfterOutcome;
    }
    if (isKept) {
      const command: Command = isAfterOutcome ? ['after outcome', call] : call;
      this.#madeCalls.add(command);
      this.#commands.next(command);
    }
    if (player && loop.tickIndex < 0) this.#setUpCalls.push(call);
    return isKept;
  }

  /**
   * As `runCall`, for a command. In a playback nobody hears the outcome of a command that the page
   * sent, so the calls that the page makes on hearing it are kept too.
   */
  runSend(
    seat: number | null,
    sent: PackedCommand,
    settle: Settle,
    submit: (settle: Settle) => void,
  ): void {
    let isKept = false;
    const tell: Settle = (outcome) => {
      const wasListening = this.#isPageListening;
      this.#isPageListening = isKept;
      settle(outcome);
      this.#isPageListening = wasListening;
    };
    isKept = this.runCall(['send', seat, sent.type, sent.data], () => submit(tell));
  }

  /** Carries out the commands of the overlay, or of a recording, until unsubscribed. */
  listen(): Subscription {
    const { loop, runner } = this.#owner;
    return this.#commands
      .pipe(recorded(loop, `overlay on ${runner.game.id}`))
      .subscribe((command) => this.#carryOut(command));
  }

  /** The driver calls this after each step or load. */
  noteTick(): void {
    const index = this.#indexOf(this.newest);
    this.#madeIn[index] = this.#owner.loop.tickIndex;
    this.#rewoundIn[index] = -1;
  }

  /** The driver calls this once it has told the senders of a tick's commands their outcomes. */
  noteOutcomes(): void {
    while (this.#callsAfterOutcomes.length) this.#repeat(this.#callsAfterOutcomes.shift()!);
  }

  /** The driver calls this after each rewind. */
  noteRewind(): void {
    this.#rewoundIn[this.#indexOf(this.newest)] = this.#owner.loop.tickIndex;
  }

  /** Puts the present back into the store. The driver calls this before it uses the runner. */
  endLook(): void {
    if (this.#shownTick !== undefined) this.#load(this.newest);
  }

  #send(command: Command): void {
    // While a recording plays, that recording has taken the place of the commands.
    if (this.#commands.observed) this.#commands.next(command);
    else this.#carryOut(command);
  }

  #carryOut(command: Command): void {
    if (this.#madeCalls.has(command)) return;
    if (command[0] === 'after outcome') return void this.#callsAfterOutcomes.push(command[1]);
    if (command[0] === 'load' || command[0] === 'rewind by' || command[0] === 'send')
      return this.#repeat(command);
    const [kind, wanted] = command;
    const owner = this.#owner;
    // Under changed rules, a recorded command may name a tick that is not kept.
    const keptTick = (): number => Math.min(Math.max(wanted ?? Infinity, this.oldest), this.newest);
    if (kind === 'rewind') owner.rewind(this.newest - keptTick());
    else owner.run(() => this.#show(keptTick()));
  }

  /** Makes a recorded call again, unless the game has made that call itself. */
  #repeat(call: Call): void {
    const owner = this.#owner;
    const index = this.#setUpCalls.findIndex((made) => made.every((part, i) => part === call[i]));
    if (index >= 0 && owner.loop.tickIndex < 0) this.#setUpCalls.splice(index, 1);
    else if (call[0] === 'load') owner.load(call[1]);
    else if (call[0] === 'send') owner.send(call[1], { type: call[2], data: call[3] });
    else owner.rewind(call[1]);
  }

  #show(tick: number): void {
    const { loop, runner } = this.#owner;
    const channels = channelsOf(loopOf(loop));
    this.#load(tick);
    runner.store.holdStill();
    channels.isShowingPast = true;
    this.#owner.showStates({ tick, previous: runner.state, current: runner.state });
    channels.isShowingPast = false;
  }

  #load(tick: number): void {
    this.#owner.runner.store.load(this.#owner.ring.at(tick).saved);
    this.#shownTick = tick === this.newest ? undefined : tick;
  }

  #indexOf(tick: number): number {
    return tick % (this.#owner.maxTicks + 1);
  }
}
