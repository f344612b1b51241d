import { createHeap, createTable } from 'tickstream/columns';
import { type Context, defineSimulation, field, inputLayout } from 'tickstream/sim';

export const input = inputLayout({ run: field.held(), jump: field.pressed() });
export const idle = input.neutral;
export const running = { run: true, jump: false };
export const jumping = { run: false, jump: true };

/** At 100 Hz, as `startLoop` ticks. It changes its state in place. */
export const race = defineSimulation({
  id: 'race',
  version: 1,
  hz: 100,
  seats: 2,
  input,
  create: () => ({ places: [0, 0], jumps: 0, roll: 0, seats: '' }),
  step(state, seats, { random, emit }: Context<{ type: 'jump'; key: number }>) {
    seats.forEach(({ input }, seat) => {
      if (input.run) state.places[seat]!++;
      if (input.jump) emit({ type: 'jump', key: ++state.jumps });
    });
    state.roll = random.uint32();
    state.seats = seats.map(({ status }) => status).join();
    return state;
  },
  entities: ({ places }) =>
    places.map((x, seat) => ({ id: seat, owner: seat, pose: { position: { x, y: 0, z: seat } } })),
});

/** A table beside plain data. Rows drift along x; a jump adds one, and running removes the first. */
export function createFlock(heap = createHeap({ megabytes: 1, simd: false })) {
  return defineSimulation({
    id: 'flock',
    version: 1,
    hz: 100,
    seats: 1,
    input,
    create() {
      const birds = createTable(heap, { capacity: 20, pose: true, columns: { vx: 'f32' } });
      return { birds, newest: birds.add({ vx: 1 }) };
    },
    step(state, [seat], { random }) {
      const { birds } = state;
      const { x, vx } = birds.columns;
      for (let row = 0; row < birds.count; row++) x[row]! += vx[row]!;
      if (seat!.input.jump && birds.count < birds.capacity) {
        state.newest = birds.add({ vx: random.int(2, 9) });
      }
      if (seat!.input.run && birds.count) birds.remove(birds.idAt(0));
      return state;
    },
  });
}
