import type { Grid } from './grid';

/** A tile is 32 × 32 cells, so that each of its rows and columns is one word. */
const TILE_CELLS = 32;

/**
 * A grid's rows, or its columns, as bits: 1 is an open cell. A line is one row or one column, and a
 * position is a place along a line.
 */
export class BitLines {
  /** The first 32 positions of every line, then the next 32 of every line, and so on. */
  readonly words: Int32Array;
  readonly #lines: number;
  readonly #pack: (lineTile: number, positionTile: number) => void;

  /** @param pack - Fills a tile's words, unless it has done so before. */
  constructor(
    words: Int32Array,
    lines: number,
    pack: (lineTile: number, positionTile: number) => void,
  ) {
    this.words = words;
    this.#lines = lines;
    this.#pack = pack;
  }

  isOpen(line: number, position: number): boolean {
    return ((this.#word(line, position >> 5) >>> position) & 1) === 1;
  }

  /**
   * Scans a line upwards from a position, 32 cells at a time. Returns the first jump point, which
   * is a cell beside which a wall has just ended. If a wall comes first, returns `~position` of it.
   *
   *     . # # . .
   *     > . . J .
   */
  scanUp(line: number, from: number): number {
    let ahead = -2 << from;
    let carryBefore = 0;
    let carryAfter = 0;
    for (let tile = from >> 5; ; tile++) {
      const walls = ~this.#word(line, tile);
      const before = this.#word(line - 1, tile);
      const after = this.#word(line + 1, tile);
      const ends =
        (before & ~((before << 1) | carryBefore)) | (after & ~((after << 1) | carryAfter));
      const stops = (walls | ends) & ahead;
      if (stops !== 0) {
        const bit = 31 - Math.clz32(stops & -stops);
        return ((tile << 5) | bit) ^ -((walls >>> bit) & 1);
      }
      ahead = -1;
      carryBefore = before >>> 31;
      carryAfter = after >>> 31;
    }
  }

  /** The mirror image of {@link scanUp}. */
  scanDown(line: number, from: number): number {
    let ahead = ~(-1 << from);
    let carryBefore = 0;
    let carryAfter = 0;
    for (let tile = from >> 5; ; tile--) {
      const walls = ~this.#word(line, tile);
      const before = this.#word(line - 1, tile);
      const after = this.#word(line + 1, tile);
      const ends =
        (before & ~((before >>> 1) | carryBefore)) | (after & ~((after >>> 1) | carryAfter));
      const stops = (walls | ends) & ahead;
      if (stops !== 0) {
        const bit = 31 - Math.clz32(stops);
        return ((tile << 5) | bit) ^ -((walls >>> bit) & 1);
      }
      ahead = -1;
      carryBefore = before << 31;
      carryAfter = after << 31;
    }
  }

  #word(line: number, tile: number): number {
    const index = tile * this.#lines + line;
    const word = this.words[index]!;
    if (word !== 0) return word;
    // A word of 0 is either all walls or not packed yet.
    this.#pack(line >> 5, tile);
    return this.words[index]!;
  }
}

/**
 * A grid as bits, by rows and by columns, for one search. A border of walls ends every scan, so the
 * grid's cell (0, 0) is (1, 1) here. A tile is packed when the search first looks at it, so a short
 * search does not read the whole of a large grid.
 */
export class BitGrid {
  readonly rows: BitLines;
  readonly columns: BitLines;
  readonly #grid: Grid;
  /** The walls, if each is one byte. Four of them are then read at a time. */
  readonly #bytes: DataView | undefined;
  readonly #tilesAcross: number;
  readonly #tilesDown: number;
  readonly #isPacked: Uint8Array;

  constructor(grid: Grid) {
    const { width, height, walls } = grid;
    const across = (this.#tilesAcross = Math.ceil((width + 2) / TILE_CELLS));
    const down = (this.#tilesDown = Math.ceil((height + 2) / TILE_CELLS));
    const words = (): Int32Array => new Int32Array(across * down * TILE_CELLS);
    this.#grid = grid;
    this.#bytes =
      ArrayBuffer.isView(walls) && walls.byteLength === walls.length
        ? new DataView(walls.buffer, walls.byteOffset, walls.byteLength)
        : undefined;
    this.#isPacked = new Uint8Array(across * down);
    this.rows = new BitLines(words(), down * TILE_CELLS, (y, x) => this.#pack(x, y));
    this.columns = new BitLines(words(), across * TILE_CELLS, (x, y) => this.#pack(x, y));
  }

  #pack(tileX: number, tileY: number): void {
    const tile = tileY * this.#tilesAcross + tileX;
    if (this.#isPacked[tile]) return;
    this.#isPacked[tile] = 1;

    const { width, height, walls } = this.#grid;
    const bytes = this.#bytes;
    const rows = this.rows.words;
    const columns = this.columns.words;
    const firstRow = (tileX * this.#tilesDown + tileY) * TILE_CELLS;
    const firstColumn = tile * TILE_CELLS;
    const left = tileX * TILE_CELLS - 1;
    const top = tileY * TILE_CELLS - 1;
    const fromX = Math.max(left, 0);
    const count = Math.min(left + TILE_CELLS, width) - fromX;
    const toY = Math.min(top + TILE_CELLS, height);
    for (let y = Math.max(top, 0); y < toY; y++) {
      const first = y * width + fromX;
      const bits = bytes ? packBytes(bytes, first, count) : packNumbers(walls, first, count);
      rows[firstRow + y - top] = columns[firstColumn + y - top] = bits << (fromX - left);
    }
    transpose(columns, firstColumn);
  }
}

/** Returns a bit for each of up to 32 cells, which is 1 where the cell is open. */
function packNumbers(walls: ArrayLike<number>, first: number, count: number): number {
  let bits = 0;
  for (let at = 0; at < count; at++) bits |= Number(!walls[first + at]) << at;
  return bits;
}

/** Does what {@link packNumbers} does, four cells at a time. */
function packBytes(walls: DataView, first: number, count: number): number {
  let bits = 0;
  let at = 0;
  for (; at + 4 <= count; at += 4) {
    const four = walls.getInt32(first + at, true);
    // The top bit of each byte becomes 1 if the byte is 0. The product gathers those four bits.
    const zeros = ~(((four & 0x7f7f7f7f) + 0x7f7f7f7f) | four) & 0x80808080;
    bits |= (Math.imul(zeros, 0x00204081) >>> 28) << at;
  }
  for (; at < count; at++) bits |= Number(walls.getUint8(first + at) === 0) << at;
  return bits;
}

/** Transposes 32 × 32 bits in place, by swapping blocks of 16, 8, 4, 2 and 1 across the diagonal. */
function transpose(words: Int32Array, first: number): void {
  for (let size = 16, mask = 0xffff; size > 0; size >>= 1, mask ^= mask << size) {
    for (let row = 0; row < TILE_CELLS; row = (row + size + 1) & ~size) {
      const upper = words[first + row]!;
      const lower = words[first + row + size]!;
      const difference = ((upper >>> size) ^ lower) & mask;
      words[first + row] = upper ^ (difference << size);
      words[first + row + size] = lower ^ difference;
    }
  }
}
