// Format 2 gives each profile and command a line of its own, since a tick's may be too long for one.
// These entries come just before their tick's inputs, which count them. So a lost entry is detected,
// and a file that is cut off among them ends with the tick before.
import { findCommandFault, findPackedFault, MAX_PROFILE_BYTES } from '../commands';
import type { ValidatedSimulation } from '../definition';
import {
  type PackedCommand,
  type PackedProfile,
  type TickInput,
  withServerCommands,
} from '../input';
import type { Line } from './line-reader';

type Entry =
  | { readonly seat: number; readonly profile: PackedProfile }
  | { readonly seat: number | null; readonly command: PackedCommand };

/** Collects a tick's entries, and joins them to its inputs. No parser runs on them again. */
export class EntryReader {
  readonly #game: ValidatedSimulation;
  #entries: Entry[] = [];

  constructor(game: ValidatedSimulation) {
    this.#game = game;
  }

  get count(): number {
    return this.#entries.length;
  }

  read(line: Line): void {
    const isCommand = 'command' in line.fields;
    line.allowOnly('entry', 'tick', 'seat', 'data', isCommand ? 'command' : 'profileFrom');
    this.#entries.push(isCommand ? this.#readCommand(line) : this.#readProfile(line));
  }

  /** @param line - The line that gave `input`. */
  joinTo(input: TickInput, line: Line): TickInput {
    if (!this.count) return input;
    const profiles = new Map<number, PackedProfile>();
    const commands = new Map<number | null, PackedCommand[]>();
    for (const entry of this.#entries.splice(0)) {
      const { seat } = entry;
      if (seat !== null && !input[seat]) line.refuse(`seat ${seat} has an entry but no input`);
      if ('command' in entry) {
        if (!commands.has(seat)) commands.set(seat, []);
        commands.get(seat)!.push(entry.command);
      } else if (profiles.has(entry.seat)) line.refuse(`seat ${seat} has two profiles`);
      else profiles.set(entry.seat, entry.profile);
    }
    const seats = input.map(
      (each, seat) =>
        each && { ...each, profile: profiles.get(seat), commands: commands.get(seat) },
    );
    return withServerCommands(seats, commands.get(null));
  }

  #readCommand(line: Line): Entry {
    const seat = line.fields.seat === null ? null : this.#readSeat(line);
    const type = line.fields.command;
    if (typeof type !== 'string') return line.refuseValue('command', 'a string', type);
    const command = { type, data: line.readJson('data') };
    const fault = findCommandFault(this.#game, command, seat === null ? 'server' : 'player');
    return fault ? line.refuse(fault) : { seat, command };
  }

  #readProfile(line: Line): Entry {
    const source = line.fields.profileFrom;
    if (source !== 'server' && source !== 'client')
      return line.refuseValue('profileFrom', '"server" or "client"', source);
    const data = line.readJson('data');
    const fault = findPackedFault('data', data, MAX_PROFILE_BYTES);
    return fault ? line.refuse(fault) : { seat: this.#readSeat(line), profile: { data, source } };
  }

  #readSeat(line: Line): number {
    return line.readWhole('seat', 0, this.#game.seats - 1);
  }
}
