import { describe } from '../../internal/validate';
import { checksumOf, encodeValue, type Entry, isTick } from '../format';

/** Where a played game first left its recording. */
export interface Divergence {
  /** The index of the loop's latest tick, or -1 before the first. */
  readonly tick: number;
  /** A sentence that says what differs. */
  readonly message: string;
}

interface Expectation {
  /** The stream's values that have yet to come, last first. */
  readonly values: { readonly tick: number; readonly checksum: number }[];
  isTraced: boolean;
}

const MAX_QUOTED_CHARACTERS = 200;

/** Compares the values of a game's `traced` streams with a recording's checksums. */
export class ChecksumVerifier {
  readonly #streams = new Map<string, Expectation>();

  constructor(entries: readonly Entry[]) {
    let tick = -1;
    for (const entry of entries) {
      if (isTick(entry)) tick++;
      if (entry.kind !== 'checksum') continue;
      const { name, checksum } = entry;
      if (!this.#streams.has(name)) this.#streams.set(name, { values: [], isTraced: false });
      if (checksum !== undefined) this.#streams.get(name)!.values.push({ tick, checksum });
    }
    for (const { values } of this.#streams.values()) values.reverse();
  }

  noteTraced(name: string): void {
    const stream = this.#streams.get(name);
    if (stream) stream.isTraced = true;
  }

  /** @param mayBeUnrecorded - Whether the recording may have ended just before this value. */
  check(
    name: string,
    value: unknown,
    tick: number,
    mayBeUnrecorded: boolean,
  ): Divergence | undefined {
    const values = this.#streams.get(name)?.values;
    if (!values) return undefined;
    const expected = values.pop();
    let text: string;
    try {
      text = encodeValue('traced', value);
    } catch (error) {
      if (expected) return differs(name, tick, (error as Error).message);
      // The recorder gave up on this stream at the same value.
      return void this.#streams.delete(name);
    }
    if (
      expected ? expected.tick === tick && expected.checksum === checksumOf(text) : mayBeUnrecorded
    ) {
      return undefined;
    }
    const recorded = expected?.tick === tick ? 'another value' : 'none';
    return differs(name, tick, `it emitted ${quote(value)}, where the recording has ${recorded}`);
  }

  /** Finds a value that the recording has before `tick`, and that the game has not emitted. */
  findMissing(tick: number): Divergence | undefined {
    for (const [name, { values, isTraced }] of this.#streams) {
      const next = values.at(-1);
      if (!next || next.tick >= tick) continue;
      const cause = isTraced
        ? 'it emitted no value, where the recording has one'
        : 'nothing has subscribed to it. The game has not got that far, or only the page subscribes, which overlay.tap is for';
      return differs(name, next.tick, cause);
    }
    return undefined;
  }
}

function differs(name: string, tick: number, cause: string): Divergence {
  const message = `the stream ${describe(name)} first differs ${describeTick(tick)}: ${cause}`;
  return { tick, message };
}

export function describeTick(tick: number): string {
  return tick < 0 ? 'before the first tick' : `at tick ${tick}`;
}

function quote(value: unknown): string {
  const text = typeof value === 'object' ? JSON.stringify(value) : describe(value);
  return text.length > MAX_QUOTED_CHARACTERS ? `${text.slice(0, MAX_QUOTED_CHARACTERS)}…` : text;
}
