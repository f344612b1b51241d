import { type Context, defineSimulation, field, type GameEvent, inputLayout } from 'tickstream/sim';

const input = inputLayout({ block: field.held(), punch: field.pressed(), step: field.int(-1, 1) });
export const idle = input.neutral;
export const punch = { ...idle, punch: true };
export const block = { ...idle, block: true };

/** A punch lands on the next seat unless that blocks. `mix` depends on every input ever given. */
export const brawl = defineSimulation({
  id: 'brawl',
  version: 1,
  hz: 60,
  seats: 4,
  input,
  create: (seed) => ({
    mix: seed,
    fighters: [0, 1, 2, 3].map(() => ({
      x: 0,
      punches: 0,
      joined: [] as number[],
      left: [] as number[],
    })),
  }),
  step(state, seats, { tick, random, emit }: Context<GameEvent>) {
    seats.forEach(({ status, input }, seat) => {
      const fighter = state.fighters[seat]!;
      if (status === 'joined' || status === 'left') fighter[status].push(tick);
      fighter.x += input.step;
      state.mix = (state.mix * 31 + input.step + 1 + 3 * Number(input.block)) % 1_000_003;
      if (!input.punch) return;
      state.mix += random.int(1, 1000);
      const key = `${seat}/${++fighter.punches}`;
      emit({ type: seats[seat ^ 1]!.input.block ? 'parry' : 'hit', key });
    });
    return state;
  },
});
