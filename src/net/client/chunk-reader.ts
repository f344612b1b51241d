import { type ChunkMessage, MAX_CHUNK_BYTES, MAX_CHUNKS_AHEAD } from '../room';
import { type DownloadProgress, MAX_SNAPSHOT_BYTES } from '../session';
import { pastLimit } from '../transport';
import { malformed } from '../wire';

/** Puts one connection's chunks together again, into the messages that were cut up. */
export class ChunkReader {
  /** How many chunks have come without a gap: what the client acknowledges. */
  count = 0;
  /** The chunks that have overtaken a missing one, by index. */
  readonly #early = new Map<number, ChunkMessage>();
  #message: { readonly bytes: Uint8Array; received: number } | undefined;

  constructor(private readonly onProgress: (progress: DownloadProgress) => void) {}

  /** Bit n is set if the chunk `count + n` has come. */
  get laterChunks(): number {
    let bits = 0;
    for (const index of this.#early.keys()) bits |= 1 << (index - this.count);
    return bits;
  }

  /** The messages that this chunk completes. */
  read(chunk: ChunkMessage): Uint8Array[] {
    const { index } = chunk;
    if (index < this.count || index >= this.count + MAX_CHUNKS_AHEAD) return [];
    if (chunk.bytes.length > MAX_CHUNK_BYTES) throw malformed('a chunk is too long');
    this.#early.set(index, chunk);

    const complete: Uint8Array[] = [];
    for (let next; (next = this.#early.get(this.count));) {
      this.#early.delete(this.count++);
      const message = this.#append(next);
      if (message) complete.push(message);
    }
    return complete;
  }

  #append({ total, bytes }: ChunkMessage): Uint8Array | undefined {
    if (total > MAX_SNAPSHOT_BYTES) {
      throw pastLimit(`predict: a snapshot has ${total} bytes`, 'on snapshots', MAX_SNAPSHOT_BYTES);
    }
    const message = (this.#message ??= { bytes: new Uint8Array(total), received: 0 });
    if (total !== message.bytes.length || message.received + bytes.length > total) {
      throw malformed('a chunk does not fit its snapshot');
    }
    message.bytes.set(bytes, message.received);
    message.received += bytes.length;
    this.onProgress({ received: message.received, total });
    if (message.received < total) return undefined;
    this.#message = undefined;
    return message.bytes;
  }
}
