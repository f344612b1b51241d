import { unpackData } from '../commands';
import type { Seat, SeatStatus, ValidatedSimulation } from '../definition';
import type { SeatInput } from '../input';

/**
 * Makes a seat that inherits `connected`, which is true whenever the seat has a player. Defining a
 * hidden property on each seat would double the cost of an empty tick.
 *
 * The prototype is a copy of `Object.prototype`, as in another realm, so the seat is plain data.
 */
const PlainSeat = /* @__PURE__ */ (() => {
  function construct(this: Record<string, unknown>, status: SeatStatus, input: unknown): void {
    this.status = status;
    this.input = input;
  }
  construct.prototype = Object.create(null, {
    ...Object.getOwnPropertyDescriptors(Object.prototype),
    connected: {
      get(this: Seat<unknown>): boolean {
        return this.status === 'present' || this.status === 'joined';
      },
    },
  }) as object;
  return construct as unknown as new <Input>(status: SeatStatus, input: Input) => Seat<Input>;
})();

/**
 * Makes the seats that a tick's rules get.
 *
 * A game without parsers may have format 1 replays, and may keep whole seats in its state. So its
 * seats' `connected` is not enumerable, and no checksum covers it. A player's absence is recorded
 * for such a game only if its rules have asked.
 */
export class TickSeats<Input> {
  readonly #game: ValidatedSimulation<unknown, Input>;
  readonly #hasParsers: boolean;
  #seated: readonly boolean[] = [];
  #wasAbsenceRead = false;
  readonly #away: PropertyDescriptor = {
    get: () => {
      this.#wasAbsenceRead = true;
      return false;
    },
  };

  constructor(game: ValidatedSimulation<unknown, Input>) {
    this.#game = game;
    this.#hasParsers = !!(game.commands ?? game.settings ?? game.profile);
  }

  /** Whether the latest tick could have gone another way with every player connected. */
  get dependsOnAbsence(): boolean {
    return this.#hasParsers || this.#wasAbsenceRead;
  }

  /** @param seated - Which seats had a player in the tick before. */
  create(inputs: readonly (SeatInput | undefined)[], seated: readonly boolean[]): Seat<Input>[] {
    this.#seated = seated;
    this.#wasAbsenceRead = false;
    return inputs.map(this.#seatOf);
  }

  readonly #seatOf = (given: SeatInput | undefined, index: number): Seat<Input> => {
    const layout = this.#game.input;
    const status = statusOf(this.#seated[index]!, given !== undefined);
    const input = given ? layout.decode(given.bytes) : layout.neutral;
    const connected = !!given && !given.isAway;
    if (status === 'joined' && given!.profile) {
      const { data, source } = given!.profile;
      this.#wasAbsenceRead = true;
      return { status, input, connected, profile: { data: unpackData(data), source } };
    }
    if (this.#hasParsers) return { status, input, connected };
    const seat = new PlainSeat(status, input);
    return given?.isAway ? Object.defineProperty(seat, 'connected', this.#away) : seat;
  };
}

export function hasComeOrGone({ status }: Seat<unknown>): boolean {
  return status === 'joined' || status === 'left';
}

function statusOf(wasSeated: boolean, isSeated: boolean): SeatStatus {
  if (isSeated) return wasSeated ? 'present' : 'joined';
  return wasSeated ? 'left' : 'empty';
}
