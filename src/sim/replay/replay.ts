import { describe, fail } from '../../internal/validate';
import type { TickInput } from '../input';

/** A recorded match: its seed and inputs, with checksums along the way. It never changes. */
export interface Replay {
  /** The `id` and `version` of the game that it was recorded in. */
  readonly gameId: string;
  readonly gameVersion: number;
  readonly seed: number;
  /** How many ticks it holds. */
  readonly ticks: number;
  /** False if the match went on for longer: its file was cut off, or it reached the size limit. */
  readonly whole: boolean;
}

/** Ticks in a row, from `tick` on, that had the same input. */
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

/** What a game and a replay must agree on. */
export interface GameIdentity {
  readonly id: string;
  readonly version: number;
  readonly hz: number;
  readonly seats: number;
  readonly inputBytes: number;
}

/** What a replay says of its game and its start. */
export interface ReplayHeader extends GameIdentity {
  readonly seed: number;
  /** Tick 0 and each multiple of this has a checksum. No stretch runs past one. */
  readonly checksumEvery: number;
}

/** A replay as the library sees it. */
export class ReplayData implements Replay {
  readonly gameId: string;
  readonly gameVersion: number;
  readonly seed: number;
  readonly ticks: number;

  constructor(
    readonly header: ReplayHeader,
    /** From tick 1 on, without gaps. */
    readonly stretches: readonly Stretch[],
    /** In order. Besides the regular ones, the last tick of a whole replay may have one. */
    readonly checkpoints: readonly Checkpoint[],
    readonly whole: boolean,
  ) {
    ({ id: this.gameId, version: this.gameVersion, seed: this.seed } = header);
    const last = stretches.at(-1);
    this.ticks = last ? lastTickOf(last) : 0;
  }
}

/** What the seats gave to one of a replay's ticks. */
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

/** Why a replay with this header is not one of that game. */
export function findGameMismatch(header: GameIdentity, game: IdentifiedGame): string | undefined {
  const identity = identityOf(game);
  const name = describe(identity.id);
  if (header.id !== identity.id)
    return `the replay is of the game ${quote(header.id)}, not ${name}`;
  if (header.version !== identity.version) {
    return `the replay is of version ${header.version} of ${name}, and this is version ${identity.version}`;
  }
  const key = (['hz', 'seats', 'inputBytes'] as const).find(
    (each) => header[each] !== identity[each],
  );
  return key && `the replay has ${header[key]} for ${key}, and the game has ${identity[key]}`;
}

/** `describe`, for a value from a file, which may be of any length. */
export function quote(value: unknown): string {
  return describe(
    typeof value === 'string' && value.length > 140 ? `${value.slice(0, 140)}…` : value,
  );
}

/** Checks that it is a replay, and one of `game` if that is given. */
export function requireReplay(call: string, replay: Replay, game?: IdentifiedGame): ReplayData {
  if (!(replay instanceof ReplayData)) {
    fail(call, 'replay', "one from parseReplay or a match's replay()", replay);
  }
  const mismatch = game && findGameMismatch(replay.header, game);
  if (mismatch) throw new Error(`${call}: ${mismatch}`);
  return replay;
}
