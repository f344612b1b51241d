import type { GameEvent } from '../sim';
import type { RunnerNode } from '../sim/runner';
import { readBatch } from './input-batch';
import { InputBuffer } from './input-buffer';
import { LagLimit } from './lag-limit';
import { NetError } from './net-error';
import type { DatedEvent, InputMessage, SnapshotMessage } from './room-protocol';
import type { Occupant } from './seating';
import { createToken } from './secrets';
import type { View } from './view';

/** How many snapshots are kept for a client to acknowledge. Past that it gets whole ones. */
export const MAX_BASELINES = 64;
/** The most events in one snapshot, and the most that may wait for a client. */
const EVENTS_AT_ONCE = 256;
const MAX_EVENTS = 65_536;

/** What a room knows of the player in one seat: messages and ticks in, inputs and snapshots out. */
export class Member<State, Input, Event extends GameEvent> implements Occupant<InputMessage> {
  readonly token = createToken();
  readonly lag: LagLimit;
  readonly inputs: InputBuffer<Input>;
  /** The game does not see it until then. */
  hasAnswered = false;

  /** The views that were sent, oldest first. The first is the base, if it has been acknowledged. */
  #sent: View[] = [];
  #acknowledged = 0;
  #echo: { stamp: number; arrival: number } | undefined;
  readonly #events: DatedEvent<Event>[] = [];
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

  /** Whether its present connection has sent input, and so can be sent snapshots. */
  get isListening(): boolean {
    return this.#echo !== undefined;
  }

  /** Starts the snapshots afresh, for a new connection. Inputs and events carry over. */
  reconnect(): void {
    this.#sent = [];
    this.#acknowledged = 0;
    this.#echo = undefined;
  }

  receive(message: InputMessage): void {
    const { game, tick: now } = this.runner;
    const { stamp, snapshot, events } = message;
    this.hasAnswered = true;
    if (stamp > (this.#echo?.stamp ?? -1)) this.#echo = { stamp, arrival: now };

    if (snapshot > this.#acknowledged && snapshot <= now) {
      this.#acknowledged = snapshot;
      this.lag.measure(snapshot, now);
      while (this.#sent.length && this.#sent[0]!.tick < snapshot) this.#sent.shift();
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
  post(tick: number, event: Event): NetError | undefined {
    if (event.audience && !event.audience.includes(this.seat)) return undefined;
    if (this.#events.push([tick, event]) <= MAX_EVENTS) return undefined;
    return new NetError('limit', `more than ${MAX_EVENTS} events wait for this client`);
  }

  snapshot(view: View): SnapshotMessage {
    const base = this.#sent[0]?.tick === this.#acknowledged ? this.#sent[0] : undefined;
    if (this.#sent.push(view) > MAX_BASELINES) this.#sent.shift();
    const firstLeftOut = this.#events[EVENTS_AT_ONCE];
    return {
      type: 'snapshot',
      tick: view.tick,
      base: base?.tick ?? null,
      data: base ? view.since(base) : view.data,
      input: this.inputs.newest,
      ...this.#echo!,
      eventsBefore: this.#eventsBefore,
      events: this.#events.slice(0, EVENTS_AT_ONCE),
      settled: firstLeftOut ? firstLeftOut[0] - 1 : view.tick,
    };
  }
}
