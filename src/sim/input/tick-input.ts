/**
 * The moment that a player was looking at, for lag compensation: `alpha` of the way between two
 * past ticks.
 */
export interface Lag {
  readonly from: number;
  readonly to: number;
  readonly alpha: number;
  /** The tick, with a fraction, at which the player saw the entities that they predict. */
  readonly predicted?: number | undefined;
}

/** Plain data as text, from `packData`. */
export type PackedData = string;

/** A command with its data as text. In a `TickInput`, the data has passed the game's parser. */
export interface PackedCommand {
  readonly type: string;
  readonly data: PackedData;
}

/** A profile that has passed the game's parser. */
export interface PackedProfile {
  readonly data: PackedData;
  readonly source: 'server' | 'client';
}

/** One player's packed input for one tick. */
export interface SeatInput {
  readonly bytes: Uint8Array;
  /** The moment that the player was looking at. Only a server receives lags. */
  readonly lag?: Lag | undefined;
  /** Give it in the player's first tick. The rules see it in no other. */
  readonly profile?: PackedProfile | undefined;
  /** Set in each tick in which the player keeps the seat without a connection. */
  readonly isAway?: boolean | undefined;
  /** The player's commands of this tick, in order. Each is an object of its own. */
  readonly commands?: readonly PackedCommand[] | undefined;
}

/**
 * Everything that a tick takes from outside: each seat's input, or `undefined` for an empty seat,
 * and the server's commands. `map` and a spread lose the latter: see `withServerCommands`.
 */
export type TickInput = readonly (SeatInput | undefined)[] & {
  readonly serverCommands?: readonly PackedCommand[] | undefined;
};

/** Joins the seats' inputs and the server's commands, if there are any. */
export function withServerCommands(
  seats: readonly (SeatInput | undefined)[],
  serverCommands: readonly PackedCommand[] | undefined,
): TickInput {
  return serverCommands?.length ? Object.assign([...seats], { serverCommands }) : seats;
}

export function hasCommands(input: TickInput): boolean {
  return !!input.serverCommands?.length || input.some(hasSeatCommands);
}

function hasSeatCommands(seat: SeatInput | undefined): boolean {
  return !!seat?.commands?.length;
}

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
    a.lag?.from === b.lag?.from &&
    a.lag?.to === b.lag?.to &&
    a.lag?.alpha === b.lag?.alpha &&
    a.lag?.predicted === b.lag?.predicted;
  const sameProfile =
    a.profile?.data === b.profile?.data && a.profile?.source === b.profile?.source;
  return (
    sameLag &&
    sameProfile &&
    !a.isAway === !b.isAway &&
    sameCommands(a.commands, b.commands) &&
    sameBytes(a.bytes, b.bytes)
  );
}

export function sameTickInput(a: TickInput, b: TickInput): boolean {
  return (
    sameCommands(a.serverCommands, b.serverCommands) &&
    a.every((input, seat) => sameSeatInput(input, b[seat]))
  );
}

function sameCommands(a?: readonly PackedCommand[], b?: readonly PackedCommand[]): boolean {
  if (!a?.length || !b?.length) return !a?.length && !b?.length;
  return (
    a.length === b.length &&
    a.every(({ type, data }, i) => type === b[i]!.type && data === b[i]!.data)
  );
}
