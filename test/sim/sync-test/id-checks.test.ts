import { defineSimulation, syncTest } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { idle, input, jumping } from '../games';

interface State {
  next: number;
  fired: number[];
  shots: { id: number | string; owner: number | undefined; born: number }[];
}

/** A jump fires a shot, which lasts five ticks. */
const createShooter = (
  idOf: (state: State, seat: number) => number | string,
  owners: (number | undefined)[] = [0, 1],
) =>
  defineSimulation({
    id: 'shooter',
    version: 1,
    hz: 60,
    seats: 2,
    input,
    create: (): State => ({ next: 0, fired: [0, 0], shots: [] }),
    step(state, seats, { tick }) {
      state.shots = state.shots.filter(({ born }) => born > tick - 5);
      seats.forEach(({ input }, seat) => {
        if (input.jump)
          state.shots.push({ id: idOf(state, seat), owner: owners[seat], born: tick });
      });
      return state;
    },
    entities: ({ shots }) =>
      shots.map(({ id, owner, born }) => ({
        id,
        owner,
        pose: { position: { x: born, y: 0, z: 0 } },
      })),
  });

const shared = (state: State) => state.next++;
const quick = { ticks: 200, rollbackTicks: 1 };
/** Seat 1 fires in tick 3, and seat 0 in tick 10. */
const inTurn = {
  ticks: 20,
  inputs: (tick: number, seat: number) => (tick === (seat ? 3 : 10) ? jumping : idle),
};

describe('syncTest on entity ids', () => {
  it('says which spawns will swap places, and why', () => {
    expect(syncTest(createShooter(shared), inTurn).warnings).toEqual([
      {
        name: 'entity ids',
        tick: 10,
        message: expect.stringMatching(
          /^At tick 10, seat 0 spawns an entity with the id 1\..* predicts the id 0, which goes to an entity of seat 1\..*online: false$/,
        ),
      },
    ]);
  });

  it('finds a shared counter with random players, and one shared with ownerless entities', () => {
    expect(syncTest(createShooter(shared), quick).warnings).toMatchObject([{ name: 'entity ids' }]);
    const { warnings } = syncTest(createShooter(shared, [0, undefined]), inTurn);
    expect(warnings[0]!.message).toContain('goes to an entity with no owner');
  });

  it('passes a counter for each seat, and spawns that nobody owns', () => {
    const bySeat = createShooter(({ fired }, seat) => `${seat}/${fired[seat]!++}`);
    expect(syncTest(bySeat, quick).warnings).toEqual([]);
    expect(syncTest(createShooter(shared, []), quick).warnings).toEqual([]);
  });

  it('passes a prize that goes to whoever is first', () => {
    const game = createShooter(() => 'prize');
    const step: typeof game.step = (state, ...rest) =>
      state.shots.length ? state : game.step(state, ...rest);
    expect(syncTest({ ...game, step }, inTurn).warnings).toEqual([]);
  });

  it('leaves the ids of an offline game alone', () => {
    expect(syncTest(createShooter(shared), { ...inTurn, online: false }).warnings).toEqual([]);
    expect(() => syncTest(createShooter(shared), { online: 0 as never })).toThrow('online must be');
  });
});
