import { startsWithDigit } from '../../internal/data';

/** How many keys `Shapes` remembers in all. An object that is keyed by ids has ever new shapes. */
const MAX_KEYS = 16_384;
const MAX_SHAPES_IN_BUCKET = 8;

/** The keys of an object, in order. Objects with the same keys mostly share one `Shape`. */
export class Shape {
  /**
   * For each field, the shape of the object that was last found there, or in the array there. That
   * is the first guess for the next such object.
   */
  readonly guesses: Shape[] = [];
  /** Whether a key needs the care of `objectOf`, so that plain assignments will not do. */
  readonly hasOddKeys: boolean;

  constructor(readonly keys: readonly string[]) {
    this.hasOddKeys = keys.some((key) => key === '__proto__' || startsWithDigit(key));
  }
}

/** Finds the shapes of objects, and remembers a bounded number of them. */
export class Shapes {
  readonly #byLastKey = new Map<string | undefined, Shape[]>();
  #keyCount = 0;

  of(keys: readonly string[]): Shape {
    if (this.#keyCount > MAX_KEYS) {
      this.#byLastKey.clear();
      this.#keyCount = 0;
    }
    const lastKey = keys.at(-1);
    let bucket = this.#byLastKey.get(lastKey);
    if (!bucket) this.#byLastKey.set(lastKey, (bucket = []));
    for (const known of bucket) {
      if (known.keys.length === keys.length && keys.every((key, i) => key === known.keys[i])) {
        return known;
      }
    }
    const shape = new Shape(keys);
    this.#keyCount += keys.length;
    if (bucket.push(shape) > MAX_SHAPES_IN_BUCKET) bucket.shift();
    return shape;
  }
}
