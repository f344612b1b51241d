import { kernelOn } from '../../columns/memory';
import type { Schema } from '../../columns/table';
import { type RowJob, rowJob } from '../definition';
import type { KernelRows } from '../protocol';
import * as scalar from './bodies-scalar';
import kernel, { type BodyKernels } from './bodies.kernel';
import {
  aheadColumns,
  bodyColumns,
  type Moving,
  type Predicted,
  spinColumns,
  type Turning,
} from './body-columns';
import {
  type BodyPrediction,
  type BodyStep,
  requirePrediction,
  requireStep,
  settingsOf,
} from './body-step';

/** A step takes only about 2 ns a body, so in smaller batches the cost of starting each one shows. */
const STEP_BATCH_ROWS = 16_384;

// The kernels take columns in these orders.
const moving = (): Moving => ({ x: 'f32', y: 'f32', z: 'f32', ...bodyColumns });
const turning = (): Turning => ({ qx: 'f32', qy: 'f32', qz: 'f32', qw: 'f32', ...spinColumns });
const predicted = (): Predicted => ({ ...moving(), ...aheadColumns });

/**
 * A row job that moves bodies by one step. Force over mass and gravity change the velocity, the
 * velocity changes the position, and bodies bounce on the ground. The job clears the force. A body
 * of mass 0 just keeps its velocity.
 *
 *     const balls = createTable(heap, { capacity: 100_000, pose: true, columns: bodyColumns });
 *     pool.schedule('moveBodies', balls, tick).complete();
 */
export const moveBodies: RowJob<Moving, BodyStep> = /* @__PURE__ */ bodyJob(moving, {
  batch: STEP_BATCH_ROWS,
  check: (step) => requireStep('moveBodies', step),
  simd: ({ move }, from, to, step, addresses) => move(from, to, ...settingsOf(step), ...addresses),
  scalar: ({ columns }, from, to, step) => scalar.move(columns, from, to, settingsOf(step)),
});

/**
 * A row job that turns bodies by one step. Torque over inertia changes the spin, and the spin
 * changes the rotation. The job clears the torque. It shares no column with `moveBodies`, so the
 * two can run at the same time.
 *
 *     workerTask(world, { name: 'bodies' }, (tick) => [
 *       pool.schedule('moveBodies', crates, tick),
 *       pool.schedule('turnBodies', crates, tick),
 *     ]);
 */
export const turnBodies: RowJob<Turning, BodyStep> = /* @__PURE__ */ bodyJob(turning, {
  batch: STEP_BATCH_ROWS,
  check: (step) => requireStep('turnBodies', step),
  simd: ({ turn }, from, to, step, addresses) => turn(from, to, step.deltaSeconds, ...addresses),
  scalar: ({ columns }, from, to, { deltaSeconds }) =>
    scalar.turn(columns, from, to, Math.fround(deltaSeconds)),
});

/**
 * A row job that writes `aheadX`, `aheadY` and `aheadZ`: exactly where `ticks` calls of
 * `moveBodies` would put each body, bounces included, if no new force came.
 *
 *     pool.schedule('predictBodies', balls, { deltaSeconds, ticks: 30 }, { after: moving });
 */
export const predictBodies: RowJob<Predicted, BodyPrediction> = /* @__PURE__ */ bodyJob(predicted, {
  batch: 512,
  check: (prediction) => requirePrediction('predictBodies', prediction),
  simd: ({ predict }, from, to, step, addresses) =>
    predict(from, to, ...settingsOf(step), ...addresses, step.ticks),
  scalar: ({ columns }, from, to, step) =>
    scalar.predict(columns, from, to, settingsOf(step), step.ticks),
});

interface Implementations<S extends Schema, Args> extends Pick<RowJob<S, Args>, 'batch' | 'check'> {
  simd(kernels: BodyKernels, from: number, to: number, args: Args, addresses: number[]): void;
  scalar: RowJob<S, Args>['work'];
}

/** Makes a job that runs rows four at a time in SIMD, if available, and the rest in JavaScript. */
function bodyJob<S extends Schema, Args>(
  schema: () => S,
  implementations: Implementations<S, Args>,
): RowJob<S, Args> {
  const { batch, check } = implementations;
  const needs = schema();
  const names = Object.keys(needs);
  // The batches of one run share their `rows`, so the columns are looked up once for them all.
  const addresses = new WeakMap<KernelRows<S>, number[]>();
  const addressesOf = (rows: KernelRows<S>): number[] => {
    let found = addresses.get(rows);
    if (!found) addresses.set(rows, (found = names.map((name) => rows.columns[name]!.byteOffset)));
    return found;
  };
  const work = (rows: KernelRows<S>, from: number, to: number, args: Args): void => {
    const split = rows.memory ? to - ((to - from) % 4) : from;
    if (split > from)
      implementations.simd(kernelOn(rows.memory!, kernel), from, split, args, addressesOf(rows));
    if (split < to) implementations.scalar(rows, split, to, args);
  };
  return rowJob<S, Args>(work, { needs, batch, check });
}
