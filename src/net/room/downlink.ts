import { type LimitedTransport, splitIntoParts } from '../session';
import { Pacer } from './pacer';
import { fromServer, type InputMessage, MAX_CHUNK_BYTES, MAX_CHUNKS_AHEAD } from './room-protocol';
import { SendWindow } from './send-window';

/**
 * The longest silence towards a client: in general, and while a lost message could block the
 * window.
 */
const KEEP_ALIVE_MS = 1000;
const LOSS_PROBE_MS = 200;
/** How often a room's last snapshot goes over an unreliable transport, where nobody can ask for it again. */
const LAST_COPIES = 4;

interface Chunk {
  readonly index: number;
  readonly total: number;
  readonly bytes: Uint8Array;
  /** The serial under which the chunk was last sent. */
  serial: number;
}

/**
 * A room's side of one connection: it sends snapshots no faster than the link carries them.
 *
 * A snapshot is never queued. While the link is busy `isReady` is false, and the room skips this
 * client, whose next snapshot then covers more ticks. A snapshot too large for the window goes
 * in chunks, each of which shows the client that the room is alive.
 */
export class Downlink {
  readonly #window: SendWindow;
  readonly #pacer: Pacer | undefined;
  readonly #unsent: Chunk[] = [];
  /** Chunks that may have to go again. Over a reliable transport there are none. */
  #unacknowledged: Chunk[] = [];
  /** Whether either list has a chunk. Most connections never have one, and are spared both lists. */
  #hasChunks = false;
  #chunkCount = 0;
  #acknowledgedSerial = 0;
  #lastSentAt: number;

  /** @param isPaced - Whether a narrow link gets its snapshots evenly spaced. */
  constructor(
    readonly transport: LimitedTransport,
    isPaced: boolean,
  ) {
    this.#pacer = isPaced ? new Pacer() : undefined;
    this.#window = new SendWindow(this.#pacer);
    this.#lastSentAt = transport.now();
  }

  /** Whether a snapshot may be sent now. */
  get isReady(): boolean {
    const pacer = this.#pacer;
    if (!this.transport.hasRoom() || this.#hasChunks || !this.#window.isOpen) return false;
    return !pacer || (!this.#window.awaitsProof && pacer.isOpen(this.transport.now()));
  }

  /** Whether the link has been given more than it carries. */
  get isCongested(): boolean {
    if (this.#window.awaitsProof) return this.#window.hasQueue;
    return (
      this.#window.isCongested || !this.isReady || !!this.#pacer?.isAhead(this.transport.now())
    );
  }

  /** About how many bytes the link carries in a round trip. */
  get capacity(): number {
    return this.#window.size;
  }

  acknowledge({ serial = 0, held = 0, chunks = 0, laterChunks = 0 }: InputMessage): void {
    if (this.#hasChunks) {
      this.#unacknowledged = this.#unacknowledged.filter(
        ({ index }) => index >= chunks && !((laterChunks >> (index - chunks)) & 1),
      );
      this.#noteChunks();
    }
    if (serial <= this.#acknowledgedSerial) return;
    this.#acknowledgedSerial = serial;
    this.#window.acknowledge(serial, held, this.transport.now());
  }

  /**
   * Sends a snapshot, whole or in chunks.
   *
   * @param write - Encodes the snapshot under the given serial.
   */
  send(write: (serial: number) => Uint8Array): void {
    const serial = this.#window.nextSerial();
    const message = write(serial);
    if (message.length <= this.#maxWholeBytes) return this.#send(serial, message);
    this.#queueChunks(message);
    this.flush();
  }

  /** Sends the chunks that the link has room for, or else a probe if one is due. Call it often. */
  flush(): void {
    const { transport } = this;
    if (this.#hasChunks) this.#sendChunks();

    const now = transport.now();
    const silenceMs = Math.abs(now - this.#lastSentAt);
    if (silenceMs < LOSS_PROBE_MS) return;
    const mayBeLost = !transport.reliable && !this.#window.isEmpty;
    if (!mayBeLost && silenceMs < KEEP_ALIVE_MS) return;
    this.#lastSentAt = now;
    transport.send(fromServer.write({ type: 'probe', serial: this.#window.nextSerial() }));
  }

  /** Sends a snapshot on a connection that is about to close, and so cannot wait for the window. */
  sendLast(write: (serial: number) => Uint8Array): void {
    const { transport } = this;
    const serial = this.#window.nextSerial();
    const message = write(serial);
    const isWhole = !this.#hasChunks && message.length <= this.#maxWholeBytes;
    if (!isWhole) this.#queueChunks(message);
    const chunks = [...this.#unacknowledged.splice(0), ...this.#unsent.splice(0)];
    this.#noteChunks();
    for (let copy = 0; copy < (transport.reliable ? 1 : LAST_COPIES); copy++) {
      if (isWhole && transport.hasRoom()) this.#send(serial, message);
      for (const chunk of chunks) if (transport.hasRoom()) this.#sendChunk(chunk);
    }
  }

  get #maxWholeBytes(): number {
    return Math.floor(this.#window.size / 2);
  }

  #queueChunks(message: Uint8Array): void {
    for (const { bytes } of splitIntoParts(
      message,
      Math.min(this.#maxWholeBytes, MAX_CHUNK_BYTES),
    )) {
      this.#unsent.push({ index: this.#chunkCount++, total: message.length, bytes, serial: 0 });
    }
    this.#noteChunks();
  }

  #sendChunks(): void {
    for (const chunk of this.#unacknowledged) {
      // A later message has arrived and this chunk has not, so it is lost.
      if (chunk.serial <= this.#acknowledgedSerial) this.#sendChunk(chunk);
    }

    while (this.#unsent[0] && this.#hasRoomFor(this.#unsent[0])) {
      const chunk = this.#unsent.shift()!;
      if (!this.transport.reliable) this.#unacknowledged.push(chunk);
      this.#sendChunk(chunk);
    }
    this.#noteChunks();
  }

  #noteChunks(): void {
    this.#hasChunks = this.#unsent.length > 0 || this.#unacknowledged.length > 0;
  }

  #hasRoomFor({ index }: Chunk): boolean {
    const isWithinReach = index < (this.#unacknowledged[0]?.index ?? index) + MAX_CHUNKS_AHEAD;
    return isWithinReach && this.#window.isOpen && this.transport.hasRoom();
  }

  #sendChunk(chunk: Chunk): void {
    chunk.serial = this.#window.nextSerial();
    this.#send(chunk.serial, fromServer.write({ type: 'chunk', ...chunk }));
  }

  #send(serial: number, message: Uint8Array): void {
    this.#lastSentAt = this.transport.now();
    this.#window.add(serial, message.length, this.#lastSentAt);
    this.#pacer?.add(message.length, this.#lastSentAt);
    this.transport.send(message);
  }
}
