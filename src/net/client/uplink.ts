import { type PackedInputLayout, sameBytes, type SeatInput } from '../../sim/input';
import { batchCapacity, fromClient, MAX_BATCH_TICKS, writeBatch } from '../room';
import type { LimitedTransport } from '../session';
import { Congestion } from './congestion';

/** The longest time between input messages. They carry the acknowledgements too. */
const HEARTBEAT_MS = 100;
/** This many bytes from the room are acknowledged at once, so that its send window stays open. */
const ACKNOWLEDGE_BYTES = 1024;
/** Of an input that is older than this, a room takes only the presses. */
const KEPT_SECONDS = 2;

/** What a client has got from its room. */
export interface Receipts {
  /** The tick of the newest snapshot. */
  readonly snapshot: number;
  readonly events: number;
  readonly chunks: number;
  readonly laterChunks: number;
}

interface Entry {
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
export class Uplink<Input> {
  readonly #layout: PackedInputLayout<Input>;
  readonly #heartbeatTicks: number;
  readonly #keptTicks: number;
  readonly #step: number;
  readonly #congestion = new Congestion();
  /** The inputs that the room has to be given and has not acknowledged, oldest first. */
  #entries: Entry[] = [];
  /** The latest input, and the tick of the latest entry. */
  #latest: { readonly tick: number; readonly bytes: Uint8Array } | undefined;
  #entryTick = -Infinity;
  /** The tick and the time of the latest message on the present connection. */
  #sent = { tick: 0, time: -Infinity };
  /** The newest message from the room on that connection, and the bytes not yet acknowledged. */
  #heard = { serial: 0, time: 0, bytes: 0 };

  constructor(layout: PackedInputLayout<Input>, hz: number) {
    this.#layout = layout;
    this.#heartbeatTicks = Math.max(Math.floor((HEARTBEAT_MS * hz) / 1000), 1);
    this.#keptTicks = KEPT_SECONDS * hz;
    this.#step = 1000 / hz;
  }

  /** How many milliseconds an input may wait for others to share its message. */
  get batchDelay(): number {
    return this.#congestion.throttle * HEARTBEAT_MS;
  }

  /** Notes that the message with that stamp reached the room in the tick `arrival`. */
  measure(stamp: number, arrival: number): void {
    this.#congestion.acknowledge(stamp, arrival * this.#step);
  }

  /** Starts a new connection, on which the room may lack any input that it has not acknowledged. */
  reconnect(): void {
    this.#sent = { tick: 0, time: -Infinity };
    this.#heard = { serial: 0, time: 0, bytes: 0 };
  }

  /** @param hasCastRay - Whether the tick used the input's lag, which the room could not guess exactly. */
  add(tick: number, input: SeatInput, hasCastRay: boolean): void {
    const latest = this.#latest;
    const isGuessed =
      latest?.tick === tick - 1 && sameBytes(this.#layout.guess(latest.bytes), input.bytes);
    const isUrgent = hasCastRay || !isGuessed;
    this.#latest = { tick, bytes: input.bytes };
    if (!isUrgent && tick - this.#entryTick < this.#heartbeatTicks) return;
    this.#entryTick = tick;
    this.#entries.push({ tick, input, isUrgent, hasPress: this.#layout.hasPress(input.bytes) });
    // Inputs that a closed window holds back would come late, and the room takes only the newest.
    const oldest = tick - (this.#congestion.isOpen ? this.#keptTicks : this.#heartbeatTicks);
    if (this.#entries[0]!.tick > oldest) return;
    this.#entries = this.#entries.filter((each) => each.tick > oldest || each.hasPress);
  }

  /** Notes that the room needs no input up to that tick. */
  acknowledge(tick: number): void {
    while (this.#entries[0] && this.#entries[0].tick <= tick) this.#entries.shift();
  }

  /** Notes a message from the room as it arrives, on the transport's clock. */
  hear(serial: number, bytes: number, time: number): void {
    const heard = this.#heard;
    if (serial > heard.serial) [heard.serial, heard.time] = [serial, time];
    heard.bytes += bytes;
  }

  /** Sends a message if one is due. `time` is the loop's real time. */
  flush(transport: LimitedTransport, time: number, receipts: Receipts): void {
    const [sent, heard] = [this.#sent, this.#heard];
    const isOpen = this.#congestion.isOpen;
    // A closed window holds the inputs back, but not the acknowledgements.
    const tick = isOpen ? (this.#latest?.tick ?? 0) : sent.tick;
    const entries = isOpen ? this.#entries.filter((each) => this.#isToSend(each, transport)) : [];
    const hasNews =
      tick > sent.tick && entries.some((each) => each.tick > sent.tick || each.isUrgent);
    const isBatchDue = hasNews && time >= sent.time + this.batchDelay;
    // While ticks run, their heartbeats come first.
    const isDue = heard.bytes >= ACKNOWLEDGE_BYTES || time >= sent.time + 1.5 * HEARTBEAT_MS;
    if (!(isBatchDue || isDue) || !transport.hasRoom()) return;

    const { inputs, last } = this.#batch(entries, tick);
    const stamp = Math.round(time);
    const message = fromClient.write({
      type: 'input',
      stamp,
      tick: last,
      inputs,
      ...receipts,
      // These are 0 for most of a match, and then cost nothing.
      chunks: receipts.chunks || undefined,
      laterChunks: receipts.laterChunks || undefined,
      serial: heard.serial,
      held: heard.serial && Math.max(Math.round(transport.now() - heard.time), 0),
    });
    transport.send(message);
    if (inputs.length) this.#congestion.add(stamp, message.length);
    this.#sent = { tick: last, time };
    heard.bytes = 0;
  }

  #isToSend({ tick, hasPress }: Entry, { reliable }: LimitedTransport): boolean {
    if (tick > this.#sent.tick) return true;
    if (reliable) return false;
    const repeatTicks = Math.floor(this.#heartbeatTicks * (1 - this.#congestion.throttle));
    return hasPress || tick > this.#sent.tick - repeatTicks;
  }

  /** Packs the entries that fit in a message, which covers the ticks up to `tick` if they all do. */
  #batch(entries: readonly Entry[], tick: number): { inputs: Uint8Array; last: number } {
    // The oldest go first, since the room ignores an input that is older than its newest.
    const first = entries[0]?.tick ?? tick + 1;
    const leftOut = entries[batchCapacity(this.#layout)]?.tick ?? Infinity;
    const last = Math.min(tick, leftOut - 1, first + MAX_BATCH_TICKS);
    const inputs = Array.from<SeatInput | undefined>({ length: last - first + 1 });
    for (const entry of entries) if (entry.tick <= last) inputs[entry.tick - first] = entry.input;
    return { inputs: writeBatch(inputs, last), last };
  }
}
