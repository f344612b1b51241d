/**
 * The moment that a player was looking at, for lag compensation: `alpha` of the way between two
 * past ticks.
 */
export interface Lag {
  readonly from: number;
  readonly to: number;
  readonly alpha: number;
}

/** One player's packed input for one tick. */
export interface SeatInput {
  readonly bytes: Uint8Array;
  /** The moment that the player was looking at. Only a server receives lags. */
  readonly lag?: Lag | undefined;
}

/**
 * Everything that a tick takes from outside: each seat's input, or `undefined` for an empty seat.
 */
export type TickInput = readonly (SeatInput | undefined)[];

export function hasLag(input: TickInput): boolean {
  return input.some((seat) => seat?.lag);
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function sameSeatInput(a: SeatInput | undefined, b: SeatInput | undefined): boolean {
  if (!a || !b || a === b) return a === b;
  const sameLag =
    a.lag?.from === b.lag?.from && a.lag?.to === b.lag?.to && a.lag?.alpha === b.lag?.alpha;
  return sameLag && sameBytes(a.bytes, b.bytes);
}

export function sameTickInput(a: TickInput, b: TickInput): boolean {
  return a.every((input, seat) => sameSeatInput(input, b[seat]));
}
