import { createRunner, defineSimulation, field, inputLayout, type Seat } from 'tickstream/sim';
import { expect, it } from 'vitest';

const input = inputLayout({ run: field.held() });
const basics = { id: 'seats', version: 1, hz: 60, seats: 3, input };
const idle = input.neutral;

it.each([{}, { commands: {} }])(
  'tells the rules who is connected, in a game with %o',
  (parsers) => {
    const game = defineSimulation({
      ...basics,
      ...parsers,
      create: () => [''],
      step: (_, seats) => seats.map(({ status, connected }) => `${status} ${connected}`),
    });
    const runner = createRunner(game);
    runner.step([idle, idle], { away: [1] });
    expect(runner.state).toEqual(['joined true', 'joined false', 'empty false']);
    runner.step([idle, idle], { away: [0] });
    expect(runner.state).toEqual(['present false', 'present true', 'empty false']);
    runner.step([undefined, idle]);
    expect(runner.state).toEqual(['left false', 'present true', 'empty false']);
  },
);

it('lets a game without parsers keep whole seats, with a checksum of status and input alone', () => {
  type Kept = Pick<Seat<typeof idle>, 'status' | 'input'>;
  const keeping = (keep: (seat: Kept) => Kept) => {
    const runner = createRunner(
      defineSimulation({
        ...basics,
        create: (): Kept[] => [],
        step: (_, seats) => seats.map(keep),
      }),
    );
    runner.step([idle, idle], { away: [1] });
    return runner;
  };
  const whole = keeping((seat) => seat);
  const fields = keeping((seat) => ({ status: seat.status, input: seat.input }));
  expect(whole.state).toStrictEqual(fields.state);
  expect(structuredClone(whole.state)).toStrictEqual(fields.state);
  expect(whole.checksum()).toBe(fields.checksum());
  expect(() => whole.step()).not.toThrow();
});
