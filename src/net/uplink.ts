import type { LayoutNode } from '../sim/input-layout';
import { sameBytes, type SeatInput } from '../sim/tick-input';
import type { Guard } from './guard';
import { batchCapacity, writeBatch } from './input-batch';
import { fromClient } from './room-protocol';

/** The longest time between input messages. They carry the acknowledgements too. */
const HEARTBEAT_MS = 100;
/** This many bytes from the room are acknowledged at once, so that its send window stays open. */
const ACKNOWLEDGE_BYTES = 1024;
/** A room takes no input that is older than this. */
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
}

/**
 * Decides what a client sends to its room, and when. The room repeats the last input in any tick
 * that has none, so an unchanged input is sent only as a heartbeat.
 *
 *     input    a a a a a a a b b b b b b b
 *     sent     a           a b           b
 *
 * Over a reliable transport each input goes once. Over another, it goes in every message until the
 * room has it.
 */
export class Uplink<Input> {
  readonly #layout: LayoutNode<Input>;
  readonly #heartbeatTicks: number;
  readonly #keptTicks: number;
  /** The inputs that the room has to be given and has not acknowledged, oldest first. */
  #entries: Entry[] = [];
  /** The latest input, and the tick of the latest entry. */
  #latest: { readonly tick: number; readonly bytes: Uint8Array } | undefined;
  #entryTick = -Infinity;
  /** The tick and the time of the latest message on the present connection. */
  #sent = { tick: 0, time: -Infinity };
  /** The newest message from the room on that connection, and the bytes not yet acknowledged. */
  #heard = { serial: 0, time: 0, bytes: 0 };

  constructor(layout: LayoutNode<Input>, hz: number) {
    this.#layout = layout;
    this.#heartbeatTicks = Math.max(Math.floor((HEARTBEAT_MS * hz) / 1000), 1);
    this.#keptTicks = KEPT_SECONDS * hz;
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
    this.#entries.push({ tick, input, isUrgent });
    this.acknowledge(tick - this.#keptTicks);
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
  flush(transport: Guard, time: number, receipts: Receipts): void {
    const tick = this.#latest?.tick ?? 0;
    const [sent, heard] = [this.#sent, this.#heard];
    const entries = this.#entries;
    const hasNews = (entries.at(-1)?.tick ?? 0) > sent.tick;
    const mustRepeat =
      !transport.reliable && tick > sent.tick && entries.some(({ isUrgent }) => isUrgent);
    // While ticks run, their heartbeats come first.
    const isDue = heard.bytes >= ACKNOWLEDGE_BYTES || time >= sent.time + 1.5 * HEARTBEAT_MS;
    if (!(hasNews || mustRepeat || isDue) || !transport.hasRoom()) return;

    const unsent = transport.reliable ? entries.filter((each) => each.tick > sent.tick) : entries;
    const capacity = batchCapacity(this.#layout);
    // The oldest go first, since the room ignores an input that is older than its newest.
    const batch = unsent.slice(0, capacity);
    const last = unsent.length > capacity ? batch.at(-1)!.tick : tick;
    const first = batch[0]?.tick ?? last + 1;
    const inputs = Array.from<SeatInput | undefined>({ length: last - first + 1 });
    for (const entry of batch) inputs[entry.tick - first] = entry.input;

    transport.send(
      fromClient.write({
        type: 'input',
        stamp: Math.round(time),
        tick: last,
        inputs: writeBatch(inputs, last),
        ...receipts,
        // These are 0 for most of a match, and then cost nothing.
        chunks: receipts.chunks || undefined,
        laterChunks: receipts.laterChunks || undefined,
        serial: heard.serial,
        held: heard.serial && Math.max(Math.round(transport.now() - heard.time), 0),
      }),
    );
    this.#sent = { tick: last, time };
    heard.bytes = 0;
  }
}
