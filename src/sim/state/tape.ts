// A tape is a tree of plain data written flat, depth first, as two lists. `numbers` has one entry for
// each value. NaN, which no state may hold, says that the value is the next entry of `parts`:
//
//     tree      { name: 'orc', path: [4, 7], hp: 9 }
//     numbers   NaN                     NaN     NaN   4   7   9
//     parts     Shape(name, path, hp)   'orc'   2
//
// A `Shape` stands for an object, and a number for an array of that length. Most numbers stay the same
// from tick to tick, so a tape holds them as changes to a base that it shares with other tapes.
import { objectOf } from '../../internal/data';
import { Shape } from './shape';

/** The numbers of a tape that differ from its base's. Bit `i % 32` of word `i / 32` marks number `i`. */
export interface Changes {
  readonly marks: Int32Array;
  readonly values: Float64Array;
}

/** An immutable copy of a tree. Its base and its parts are often those of an earlier tape too. */
export class Tape {
  constructor(
    private readonly base: Float64Array,
    private readonly changes: Changes | undefined,
    private readonly parts: readonly unknown[],
  ) {}

  /**
   * Builds the tree anew. Its typed arrays are the tape's own, so they are for reading only.
   *
   * @param containers - Gets the tree's objects and arrays, depth first.
   */
  unpack(containers?: object[]): unknown {
    return new TapeReader(this.base, this.changes, this.parts, containers).read();
  }
}

class TapeReader {
  #nextNumber = 0;
  #nextChange = 0;
  #nextPart = 0;

  constructor(
    private readonly base: Float64Array,
    private readonly changes: Changes | undefined,
    private readonly parts: readonly unknown[],
    private readonly containers: object[] | undefined,
  ) {}

  read(): unknown {
    const { changes } = this;
    const index = this.#nextNumber++;
    const isChanged = changes && changes.marks[index >>> 5]! & (1 << index);
    const number = isChanged ? changes.values[this.#nextChange++]! : this.base[index]!;
    if (Number.isNaN(number)) return this.#readPart();
    // V8 keeps a small integer in the object itself, but only if it comes as an integer.
    return (number | 0) === number && (number || 1 / number > 0) ? number | 0 : number;
  }

  #readPart(): unknown {
    const part = this.parts[this.#nextPart++];
    if (typeof part === 'number') {
      const items: unknown[] = [];
      this.containers?.push(items);
      for (let i = 0; i < part; i++) items.push(this.read());
      return items;
    }
    if (!(part instanceof Shape)) return part;
    const { keys } = part;
    // An assignment to `__proto__` is safe once the object has such a field of its own.
    const fields = (part.hasOddKeys ? objectOf(keys, []) : {}) as Record<string, unknown>;
    this.containers?.push(fields);
    for (let i = 0; i < keys.length; i++) fields[keys[i]!] = this.read();
    return fields;
  }
}
