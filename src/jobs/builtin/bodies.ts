import { kernelOn } from '../../columns/memory';
import type { Schema } from '../../columns/table';
import { type RowJob, rowJob } from '../definition';
import type { KernelRows } from '../protocol';
import * as scalar from './bodies-scalar';
import kernel from './bodies.kernel';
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
  batch: 4096,
  check: (step) => requireStep('moveBodies', step),
  simd: (step, addresses) => ['move', ...settingsOf(step), ...addresses],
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
  batch: 4096,
  check: (step) => requireStep('turnBodies', step),
  simd: ({ deltaSeconds }, addresses) => ['turn', deltaSeconds, ...addresses],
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
  simd: (step, addresses) => ['predict', ...settingsOf(step), ...addresses, step.ticks],
  scalar: ({ columns }, from, to, step) =>
    scalar.predict(columns, from, to, settingsOf(step), step.ticks),
});

type KernelCall = [name: 'move' | 'turn' | 'predict', ...parameters: number[]];

interface Implementations<S extends Schema, Args> extends Pick<RowJob<S, Args>, 'batch' | 'check'> {
  simd(args: Args, addresses: number[]): KernelCall;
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
  const work = (rows: KernelRows<S>, from: number, to: number, args: Args): void => {
    const split = rows.memory ? to - ((to - from) % 4) : from;
    if (split > from) {
      const addresses = names.map((name) => rows.columns[name]!.byteOffset);
      const [name, ...parameters] = implementations.simd(args, addresses);
      kernelOn(rows.memory!, kernel)[name](from, split, ...parameters);
    }
    if (split < to) implementations.scalar(rows, split, to, args);
  };
  return rowJob<S, Args>(work, { needs, batch, check });
}
