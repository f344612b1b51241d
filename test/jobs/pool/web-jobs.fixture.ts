import { type JobContext, rowJob } from 'tickstream/jobs';
import { noteHeap } from './held-heaps.fixture';

export { countHeldHeaps } from './held-heaps.fixture';
export { moveBodies } from 'tickstream/jobs';

const onWorker = 'WorkerGlobalScope' in globalThis;
const identity = Math.random();
let lastDoubled: Float32Array | undefined;
let cancellations = 0;

/** Differs from worker to worker. */
export const whoAmI = () => identity;

export function double(numbers: Float32Array, context: JobContext) {
  context.transfer(numbers.buffer);
  numbers.forEach((value, index) => (numbers[index] = 2 * value));
  return (lastDoubled = numbers);
}
export const lastDoubledLength = () => lastDoubled?.length;

export function explode(): never {
  throw new RangeError('too hot');
}

export function hang(): never {
  // A bundler would drop an empty loop.
  for (;;) Reflect.set(globalThis, 'isHung', true);
}

export async function awaitAbort(_: undefined, { signal }: JobContext) {
  await new Promise((resolve) => signal.addEventListener('abort', resolve));
  cancellations++;
}
export function spinUntilCancelled(_: undefined, context: JobContext) {
  while (!context.cancelled);
  cancellations++;
}
export const countCancellations = () => cancellations;

/** Sets `gate[1]`, and returns once `gate[0]` is set. */
export function waitFor(gate: Int32Array) {
  Atomics.store(gate, 1, 1);
  while (!Atomics.load(gate, 0)) Atomics.wait(gate, 0, 0);
}

/** Spins until a worker has set `gate[1]`. */
export function spinUntilReached(gate: Int32Array) {
  const limit = performance.now() + 20_000;
  while (!Atomics.load(gate, 1)) if (performance.now() > limit) throw new Error('no worker came');
}

export interface Meeting {
  /** With one, the page's batches wait until a worker has begun one. */
  gate?: Int32Array;
  /** What that worker then does. */
  fault?: 'throw' | 'wait';
}

export const schema = { value: 'f64', byWorker: 'u8' } as const;

/** A row that is skipped or done twice gets another value. */
export const stir = rowJob<typeof schema, Meeting>(({ columns }, from, to, { gate, fault }) => {
  if (gate && onWorker) {
    noteHeap(columns.value);
    Atomics.store(gate, 1, 1);
    if (fault === 'throw') explode();
    if (fault === 'wait') waitFor(gate);
  } else if (gate) spinUntilReached(gate);

  for (let row = from; row < to; row++) {
    columns.value[row] = Math.sqrt(columns.value[row]! * 3 + 1) + row / 7;
    columns.byWorker[row] = Number(onWorker);
  }
});

export const bytesBehind = (column: Float64Array) => column.buffer.byteLength;
