import { describe, fail } from '../../internal/validate';
import type { PackedData, TickInput } from '../input';

/** A recorded match: its seed and inputs, with checksums along the way. A replay is immutable. */
export interface Replay {
  /** The `id` and `version` of the game that was recorded. */
  readonly gameId: string;
  readonly gameVersion: number;
  readonly seed: number;
  /** The replay's length, in ticks. */
  readonly ticks: number;
  /**
   * False if the match outlasted the replay: the file was cut off, or the recording reached the
   * size limit.
   */
  readonly whole: boolean;
}

/** Consecutive ticks, from `tick` on, that had the same input: the unit of run-length encoding. */
export interface Stretch {
  readonly tick: number;
  readonly ticks: number;
  readonly input: TickInput;
}

/** The checksum after a tick. */
export interface Checkpoint {
  readonly tick: number;
  readonly checksum: number;
}

/** The properties that a game and a replay must agree on. */
export interface GameIdentity {
  readonly id: string;
  readonly version: number;
  readonly hz: number;
  readonly seats: number;
  readonly inputBytes: number;
}

/** A replay's first line: the game that was recorded, and how the match started. */
export interface ReplayHeader extends GameIdentity {
  readonly seed: number;
  /** The ticks between checksums, which start at tick 0. No stretch runs past a checksum. */
  readonly checksumEvery: number;
  readonly settings?: PackedData;
}

/** The `Replay` implementation, with the inputs and checksums that users do not see. */
export class ReplayData implements Replay {
  readonly gameId: string;
  readonly gameVersion: number;
  readonly seed: number;
  readonly ticks: number;

  constructor(
    readonly header: ReplayHeader,
    /** The inputs, from tick 1 on, without gaps. */
    readonly stretches: readonly Stretch[],
    /** The checksums, in order of tick. The last tick of a whole replay may have an extra one. */
    readonly checkpoints: readonly Checkpoint[],
    readonly whole: boolean,
  ) {
    ({ id: this.gameId, version: this.gameVersion, seed: this.seed } = header);
    const last = stretches.at(-1);
    this.ticks = last ? lastTickOf(last) : 0;
  }
}

/** Finds the input of one tick, by binary search. */
export function inputAt({ stretches }: ReplayData, tick: number): TickInput {
  let low = 0;
  for (let high = stretches.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (lastTickOf(stretches[middle]!) < tick) low = middle + 1;
    else high = middle;
  }
  return stretches[low]!.input;
}

export function lastTickOf({ tick, ticks }: Stretch): number {
  return tick + ticks - 1;
}

type IdentifiedGame = Omit<GameIdentity, 'inputBytes'> & {
  readonly input: { readonly bytes: number };
};

export function identityOf({ id, version, hz, seats, input }: IdentifiedGame): GameIdentity {
  return { id, version, hz, seats, inputBytes: input.bytes };
}

/**
 * Says why a file with this header does not belong to `game`, or returns `undefined` if it does.
 */
export function findGameMismatch(
  header: GameIdentity,
  game: IdentifiedGame,
  file: 'replay' | 'save' = 'replay',
): string | undefined {
  const identity = identityOf(game);
  const name = describe(identity.id);
  if (header.id !== identity.id)
    return `the ${file} is of the game ${quote(header.id)}, not ${name}`;
  if (header.version !== identity.version) {
    return `the ${file} is of version ${quote(header.version)} of ${name}, and this is version ${identity.version}`;
  }
  const key = (['hz', 'seats', 'inputBytes'] as const).find(
    (each) => header[each] !== identity[each],
  );
  return (
    key && `the ${file} has ${quote(header[key])} for ${key}, and the game has ${identity[key]}`
  );
}

/** Describes a value from a file for an error message, and shortens a long string. */
export function quote(value: unknown): string {
  return describe(
    typeof value === 'string' && value.length > 140 ? `${value.slice(0, 140)}…` : value,
  );
}

/** Checks that `replay` is a replay, and that it belongs to `game` if that is given. */
export function requireReplay(call: string, replay: Replay, game?: IdentifiedGame): ReplayData {
  if (!(replay instanceof ReplayData)) {
    fail(call, 'replay', "one from parseReplay or a match's replay()", replay);
  }
  const mismatch = game && findGameMismatch(replay.header, game);
  if (mismatch) throw new Error(`${call}: ${mismatch}`);
  return replay;
}
