import { createHeap, createTable } from 'tickstream/columns';
import { agentJob, type JobContext, rowJob, serveJobs } from 'tickstream/jobs';
import { noteHeap } from './pool/held-heaps.fixture';

export { countHeldHeaps } from './pool/held-heaps.fixture';
export { findPath, moveBodies, predictBodies, turnBodies } from 'tickstream/jobs';

export const notAJob = 7;

const onWorker = () => 'isPoolWorker' in globalThis;
const identity = Math.random();

export const add = ({ a, b }: { a: number; b: number }) => a + b;
export const echo = (value: unknown) => value;
export const later = (value: string) => Promise.resolve(value);
/** Differs from worker to worker. */
export const whoAmI = () => identity;
export const returnsFunction = () => () => {};

export function double(numbers: Float32Array, context: JobContext) {
  context.transfer(numbers.buffer);
  Object.assign(globalThis, { lastDoubled: numbers });
  numbers.forEach((value, index) => (numbers[index] = 2 * value));
  return numbers;
}
export const lastDoubledLength = () => (Reflect.get(globalThis, 'lastDoubled') as []).length;

export function explode(): never {
  const error = new RangeError('too hot', { cause: new Error('the sun') });
  throw Object.assign(error, { degrees: 5500 });
}
export const reject = (reason: unknown) => Promise.reject(reason);

function throwOddly(): never {
  throw Object.assign(new Error(), { message: { code: 4n, retry() {} } });
}
export const odd = throwOddly;
export const serveAgain = () => serveJobs({});
export const crashAfterwards = (gate: Int32Array) =>
  void setTimeout(() => {
    waitFor(gate);
    throw new Error('out of nowhere');
  });

export function hang(): never {
  // A bundler would drop an empty loop.
  for (;;) Reflect.set(globalThis, 'isHung', true);
}
export const exit = () => process.exit(3);
export const crash = () =>
  new Promise(() => {
    setTimeout(() => {
      throw new Error('out of nowhere');
    });
  });

/** Sets `gate[1]`, and returns once `gate[0]` is set. */
export function waitFor(gate: Int32Array) {
  Atomics.store(gate, 1, 1);
  while (!Atomics.load(gate, 0)) Atomics.wait(gate, 0, 0);
}
export function spinUntilCancelled(gate: Int32Array, context: JobContext) {
  Atomics.store(gate, 1, 1);
  while (!context.cancelled);
}
export const awaitAbort = (_: undefined, { signal }: JobContext) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve('aborted')));

export const schema = { value: 'f64', visits: 'u8', byWorker: 'u8' } as const;
type Cells = typeof schema;

export interface Meeting {
  /** With one, this thread's batches wait until a worker has begun one. */
  gate?: Int32Array;
  /** What a worker then does. */
  fault?: 'throw' | 'odd' | 'long' | 'hang' | 'exit' | 'wait';
}

function meet({ gate, fault }: Meeting) {
  if (!gate) return;
  if (!onWorker()) {
    const limit = performance.now() + 20_000;
    while (!Atomics.load(gate, 1)) if (performance.now() > limit) throw new Error('nobody came');
    return;
  }
  Atomics.store(gate, 1, 1);
  if (fault === 'throw') explode();
  if (fault === 'odd') throwOddly();
  if (fault === 'long') throw new Error('é'.repeat(100_000));
  if (fault === 'hang') hang();
  if (fault === 'exit') exit();
  if (fault === 'wait') waitFor(gate);
}

/** A step whose result shows the order of steps. */
export const scramble = (value: number, by: number) => Math.sqrt(value * 3 + by) + value / 7;

export const stir = rowJob<Cells, Meeting & { by: number }>(({ columns }, from, to, args) => {
  meet(args);
  for (let row = from; row < to; row++) {
    columns.value[row] = scramble(columns.value[row]!, args.by);
    columns.visits[row]!++;
    columns.byWorker[row] = Number(onWorker());
  }
});

/** Every row but the first takes the value of the one before. */
export const shift = rowJob<Cells, Meeting | undefined>(
  ({ columns, next }, from, to, args = {}) => {
    meet(args);
    for (let row = Math.max(from, 1); row < to; row++) next.value[row] = columns.value[row - 1]!;
  },
  { buffered: ['value'] },
);

export const markBatches = rowJob<Cells>(({ columns }, from, to) => {
  columns.value[from] = to;
});
export const failAlways = rowJob<Cells>(explode, { buffered: ['value'] });
// oxlint-disable-next-line typescript/no-misused-promises
export const asyncRows = rowJob<Cells>(async () => {});
// oxlint-disable-next-line typescript/no-misused-promises
export const asyncAgent = agentJob<Cells>([], async () => {});

/** Each agent wants the sum of its neighbours' wants. */
export const gossip = agentJob<Cells, Meeting>(['value'], ({ count, columns, next }, row, args) => {
  meet(args);
  next.value[row] = columns.value[(row + 1) % count]! + columns.value[(row + count - 1) % count]!;
});

/** What a job sees of the column that it is given. */
export const inspect = (column: Float64Array) => ({
  bytes: column.buffer.byteLength,
  isShared: column.buffer instanceof SharedArrayBuffer,
  second: column[1],
});

/** Returns a column of a table that the job makes. */
export function makeColumn({ shared }: { shared: boolean }, context: JobContext) {
  const heap = createHeap({ megabytes: 1, simd: false, shared });
  const table = createTable(heap, { capacity: 16, columns: schema });
  table.add({ value: 7 });
  context.transfer(table.columns.value.buffer);
  return { made: [table.columns.value] };
}

/** Gives each row the size of the buffer that a worker finds under `others[0]`. */
export const measure = rowJob<Cells, Meeting & { others: Float64Array[] }>(
  ({ columns }, from, to, args) => {
    meet(args);
    columns.value.fill(args.others[0]!.buffer.byteLength, from, to);
    columns.byWorker.fill(Number(onWorker()), from, to);
  },
);

export const noteColumn = (column: Float64Array) => noteHeap(column);

export const noteHeaps = rowJob<Cells, Meeting & { others: Float64Array[] }>(
  ({ columns }, _from, _to, args) => {
    meet(args);
    for (const column of [columns.value, ...args.others]) noteHeap(column);
  },
);
