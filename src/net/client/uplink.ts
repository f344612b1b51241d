import { sameBytes, type SeatInput } from '../../sim/input';
import { batchCapacity, type ByteLayout, fromClient, MAX_BATCH_TICKS, writeBatch } from '../room';
import type { LimitedTransport } from '../session';
import { UplinkThrottle } from './uplink-throttle';

/** The longest time between input messages. They carry the acknowledgements too. */
const HEARTBEAT_MS = 100;
/** This many bytes from the room are acknowledged at once, so that its send window stays open. */
const ACKNOWLEDGE_BYTES = 1024;
/** A room takes only the presses of an input that is older than this. */
const MAX_INPUT_AGE_SECONDS = 2;

/** The fields of an input message that tell the room how much the client has received. */
export interface Acknowledgements {
  /** The tick of the newest snapshot. */
  readonly snapshot: number;
  readonly events: number;
  readonly chunks: number;
  readonly laterChunks: number;
  /** The seat that a spectator follows. */
  readonly follow?: number | undefined;
  /** The newest snapshot's tick, if its overdue changes have come. */
  readonly completed?: number | undefined;
}

interface PendingInput {
  readonly tick: number;
  readonly input: SeatInput;
  /** False for a heartbeat, which the room would have guessed right. */
  readonly isUrgent: boolean;
  readonly hasPress: boolean;
}

/**
 * Decides what a client sends to its room, and when. The room repeats the last input in any tick
 * that has none, so an unchanged input is sent only as a heartbeat.
 *
 *     input    a a a a a a a b b b b b b b
 *     sent     a           a b           b
 *
 * Over a reliable transport each input goes once. Over another, it is repeated for the length of a
 * heartbeat, and a press until the room has it.
 *
 * Most of a message is its header, and its repeats. So on a narrow link the inputs wait and go
 * together, within a send window. At full throttle they go at the rate of the heartbeat, and only
 * presses are repeated.
 */
export class Uplink {
  readonly #layout: ByteLayout;
  readonly #heartbeatTicks: number;
  readonly #maxAgeTicks: number;
  readonly #step: number;
  readonly #throttle = new UplinkThrottle();
  /** The inputs that the room has to be given and has not acknowledged, oldest first. */
  #pending: PendingInput[] = [];
  /** The latest input, and the tick of the latest input that was queued. */
  #latest: { readonly tick: number; readonly bytes: Uint8Array } | undefined;
  #lastQueuedTick = -Infinity;
  /** The tick and the time of the latest message on the present connection. */
  #sent = { tick: 0, time: -Infinity };
  /** The newest message from the room on that connection, and the bytes not yet acknowledged. */
  #received = { serial: 0, time: 0, bytes: 0 };

  constructor(layout: ByteLayout, hz: number) {
    this.#layout = layout;
    this.#heartbeatTicks = Math.max(Math.floor((HEARTBEAT_MS * hz) / 1000), 1);
    this.#maxAgeTicks = MAX_INPUT_AGE_SECONDS * hz;
    this.#step = 1000 / hz;
  }

  /** How many milliseconds an input may wait for others to share its message. */
  get batchDelay(): number {
    return this.#throttle.level * HEARTBEAT_MS;
  }

  /** Notes that the message with that stamp reached the room in the tick `arrival`. */
  measure(stamp: number, arrival: number): void {
    this.#throttle.acknowledge(stamp, arrival * this.#step);
  }

  /** Starts a new connection, on which the room may lack any input that it has not acknowledged. */
  reconnect(): void {
    this.#sent = { tick: 0, time: -Infinity };
    this.#received = { serial: 0, time: 0, bytes: 0 };
  }

  /**
   * Takes a tick's input, and queues it unless the room would guess it.
   *
   * @param hasCastRay - Whether the tick used the input's lag, which the room could not guess
   * exactly.
   */
  add(tick: number, input: SeatInput, hasCastRay: boolean): void {
    const latest = this.#latest;
    const isGuessed =
      latest?.tick === tick - 1 && sameBytes(this.#layout.guess(latest.bytes), input.bytes);
    const isUrgent = hasCastRay || !isGuessed;
    this.#latest = { tick, bytes: input.bytes };
    if (!isUrgent && tick - this.#lastQueuedTick < this.#heartbeatTicks) return;
    this.#lastQueuedTick = tick;
    this.#pending.push({ tick, input, isUrgent, hasPress: this.#layout.hasPress(input.bytes) });
    // Inputs that a closed window holds back would come late, and the room takes only the newest.
    const oldest = tick - (this.#throttle.isOpen ? this.#maxAgeTicks : this.#heartbeatTicks);
    if (this.#pending[0]!.tick > oldest) return;
    this.#pending = this.#pending.filter((each) => each.tick > oldest || each.hasPress);
  }

  /** Notes that the room needs no input up to that tick. */
  acknowledge(tick: number): void {
    while (this.#pending[0] && this.#pending[0].tick <= tick) this.#pending.shift();
  }

  /** Notes a message from the room as it arrives, on the transport's clock. */
  noteReceived(serial: number, bytes: number, time: number): void {
    const received = this.#received;
    if (serial > received.serial) [received.serial, received.time] = [serial, time];
    received.bytes += bytes;
  }

  /** Sends a message if one is due. `time` is the loop's real time. */
  flush(transport: LimitedTransport, time: number, acknowledgements: Acknowledgements): void {
    const sent = this.#sent;
    const received = this.#received;
    const isOpen = this.#throttle.isOpen;
    // A closed window holds the inputs back, but not the acknowledgements.
    const tick = isOpen ? (this.#latest?.tick ?? 0) : sent.tick;
    const pending = isOpen ? this.#pending.filter((each) => this.#shouldSend(each, transport)) : [];
    const hasInputsToSend =
      tick > sent.tick && pending.some((each) => each.tick > sent.tick || each.isUrgent);
    const isBatchDue = hasInputsToSend && time >= sent.time + this.batchDelay;
    // While ticks run, their heartbeats come first.
    const isDue = received.bytes >= ACKNOWLEDGE_BYTES || time >= sent.time + 1.5 * HEARTBEAT_MS;
    if (!(isBatchDue || isDue) || !transport.hasRoom()) return;

    const { inputs, last } = this.#batch(pending, tick);
    const stamp = Math.round(time);
    const message = fromClient.write({
      type: 'input',
      stamp,
      tick: last,
      inputs,
      ...acknowledgements,
      // The chunk counts are 0 for most of a match, and then cost nothing.
      chunks: acknowledgements.chunks || undefined,
      laterChunks: acknowledgements.laterChunks || undefined,
      serial: received.serial,
      held: received.serial && Math.max(Math.round(transport.now() - received.time), 0),
    });
    transport.send(message);
    if (inputs.length) this.#throttle.add(stamp, message.length);
    this.#sent = { tick: last, time };
    received.bytes = 0;
  }

  #shouldSend({ tick, hasPress }: PendingInput, { reliable }: LimitedTransport): boolean {
    if (tick > this.#sent.tick) return true;
    if (reliable) return false;
    const repeatTicks = Math.floor(this.#heartbeatTicks * (1 - this.#throttle.level));
    return hasPress || tick > this.#sent.tick - repeatTicks;
  }

  /** Packs the inputs that fit in a message, which covers the ticks up to `tick` if all fit. */
  #batch(pending: readonly PendingInput[], tick: number): { inputs: Uint8Array; last: number } {
    // The oldest go first, since the room ignores an input that is older than its newest.
    const first = pending[0]?.tick ?? tick + 1;
    const leftOut = pending[batchCapacity(this.#layout)]?.tick ?? Infinity;
    const last = Math.min(tick, leftOut - 1, first + MAX_BATCH_TICKS);
    const inputs = Array.from<SeatInput | undefined>({ length: last - first + 1 });
    for (const each of pending) if (each.tick <= last) inputs[each.tick - first] = each.input;
    return { inputs: writeBatch(inputs, last), last };
  }
}
