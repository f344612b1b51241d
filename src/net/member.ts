import type { GameEvent } from '../sim';
import type { RunnerNode } from '../sim/runner';
import type { Encoded } from './codec-list';
import { readBatch } from './input-batch';
import { InputBuffer } from './input-buffer';
import { LagLimit } from './lag-limit';
import { NetError } from './net-error';
import { fromServer, type InputMessage } from './room-protocol';
import type { Occupant } from './seating';
import { createToken } from './secrets';
import type { View } from './view';

/** How many snapshots are kept for a client to acknowledge. */
export const MAX_BASELINES = 64;
/**
 * Whole snapshots go out at this many bytes a second, and at most this many seconds apart. More of
 * them would only queue behind the first, where no send buffer shows it.
 */
const WHOLE_RATE = 64_000;
const LONGEST_WAIT = 4;
/** The most events in one snapshot, and the most that may wait for a client. */
const EVENTS_AT_ONCE = 256;
const MAX_EVENTS = 65_536;

/** An event on its way to a room's clients. */
export interface Post {
  readonly tick: number;
  /** A `DatedEvent`. */
  readonly encoded: Encoded;
}

/** What a room knows of the player in one seat: messages and ticks in, inputs and snapshots out. */
export class Member<State, Input, Event extends GameEvent> implements Occupant<InputMessage> {
  readonly token = createToken();
  readonly lag: LagLimit;
  readonly inputs: InputBuffer<Input>;
  /** The game does not see it until then. */
  hasAnswered = false;

  /** The latest view that it is known to have, and those that were sent since, oldest first. */
  #base: View | undefined;
  #sent: View[] = [];
  /** The tick from which it may be sent another whole snapshot. */
  #wholeAt = 0;
  #acknowledged = 0;
  #echo: { stamp: number; arrival: number } | undefined;
  readonly #events: Post[] = [];
  #eventsBefore = 0;

  constructor(
    private readonly runner: RunnerNode<State, Input, Event>,
    readonly seat: number,
    readonly user: string | undefined,
    allowance: number,
  ) {
    const { game } = runner;
    this.inputs = new InputBuffer(game.input, game.hz);
    this.lag = new LagLimit(game.hz, allowance);
  }

  /** Whether it can be sent a snapshot now. That starts with its connection's first input. */
  get isListening(): boolean {
    return this.#echo !== undefined && (!!this.#base || this.runner.tick >= this.#wholeAt);
  }

  /** Starts the snapshots afresh, for a new connection. Inputs and events carry over. */
  reconnect(): void {
    this.#sent = [];
    this.#acknowledged = this.#wholeAt = 0;
    this.#base = this.#echo = undefined;
  }

  receive(message: InputMessage): void {
    const { game, tick: now } = this.runner;
    const { stamp, snapshot, events } = message;
    this.hasAnswered = true;
    if (stamp > (this.#echo?.stamp ?? -1)) this.#echo = { stamp, arrival: now };

    if (snapshot > this.#acknowledged && snapshot <= now) {
      this.#acknowledged = snapshot;
      this.lag.measure(snapshot, now);
      const index = this.#sent.findIndex(({ tick }) => tick === snapshot);
      this.#base = this.#sent.splice(0, index + 1).at(-1) ?? this.#base;
    }
    if (events > this.#eventsBefore) {
      this.#eventsBefore += this.#events.splice(0, events - this.#eventsBefore).length;
    }

    readBatch(game.input, message, this.inputs.newest, (tick, { bytes, lag }) => {
      const made = now - Math.min(message.tick - tick, this.lag.roundTrip);
      this.inputs.add(
        tick,
        { bytes, lag: lag && this.lag.clamp(lag, made, this.#acknowledged) },
        now,
      );
    });
  }

  /** Keeps an event until the client has it, or says why the client has to go. */
  post(post: Post): NetError | undefined {
    if (this.#events.push(post) <= MAX_EVENTS) return undefined;
    return new NetError('limit', `more than ${MAX_EVENTS} events wait for this client`);
  }

  snapshot(view: View): Uint8Array {
    const base = this.#base;
    if (this.#sent.push(view) > MAX_BASELINES) this.#sent.shift();
    const firstLeftOut = this.#events[EVENTS_AT_ONCE];
    const bytes = fromServer.write({
      type: 'snapshot',
      tick: view.tick,
      base: base?.tick ?? null,
      data: base ? view.since(base) : view.data,
      input: this.inputs.newest,
      stamp: this.#echo!.stamp,
      arrival: this.#echo!.arrival,
      eventsBefore: this.#eventsBefore,
      events: this.#events.slice(0, EVENTS_AT_ONCE).map(({ encoded }) => encoded),
      settled: firstLeftOut ? firstLeftOut.tick - 1 : view.tick,
    });
    const wait = Math.min(bytes.length / WHOLE_RATE, LONGEST_WAIT);
    if (!base) this.#wholeAt = view.tick + wait * this.runner.game.hz;
    return bytes;
  }
}
