import * as babylon from '@babylonjs/core';
import { NEVER } from 'rxjs';
import * as core from 'tickstream';
import * as adapter from 'tickstream/babylon';
import { createHeap, createTable } from 'tickstream/columns';
import * as devtools from 'tickstream/devtools';
import { afterTicks, createPool, findPath, rowJob, workerTask } from 'tickstream/jobs';
import { lerp } from 'tickstream/math';
import { inputScript } from 'tickstream/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { requireKnownOptions } from '../src/internal/validate/check';
import { createStage } from './babylon/packages';
import { createWorld } from './babylon/physics/physics-world';
import { startLoop } from './support/loops';

const { loop } = startLoop();
const stage = () => createStage(babylon);
const smallHeap = () => createHeap({ megabytes: 0.1 });
const smallTable = () => createTable(smallHeap(), { capacity: 1 });

// Node has no page, and none of these calls gets as far as using its canvas or its worker.
const canvas = { ownerDocument: { defaultView: {} }, getContext() {} } as never;
const spawn = () => ({ postMessage() {}, addEventListener() {}, terminate() {} }) as never;

function startPool() {
  const jobs = { echo: () => {}, move: rowJob(() => {}) };
  const pool = createPool(jobs, { spawn, size: 1 });
  onTestFinished(() => pool.dispose());
  return pool;
}

const calls: [call: string, typo: string, make: (options: never) => unknown][] = [
  ['createLoop', 'fps', core.createLoop],
  ['ticks', 'afer', (options) => loop.ticks(options)],
  ['frames', 'priority', (options) => loop.real.frames(options)],
  ['interpolate', 'jump', (options) => core.interpolate(loop, lerp, options)],
  ['findPath', 'wieght', findPath],
  ['fixedStep', 'fps', core.fixedStep],
  ['slowMotion', 'easing', core.slowMotion],
  ['ramp', 'ease', core.ramp],
  ['pulse', 'frequency', core.pulse],
  ['curve', 'ends', (options) => core.curve([{ time: 0, scale: 1 }], options)],
  ['curve: keyframes[0]', 'ease', (key: object) => core.curve([{ time: 0, scale: 1, ...key }])],
  ['hold', 'until', (options) => inputScript().hold('KeyW', options)],
  ['set', 'time', (options) => inputScript().set('KeyW', options)],
  ['smoothDelta', 'hz', core.smoothDelta],
  ['adaptiveStep', 'maxSplits', core.adaptiveStep],
  ['predictFrames', 'sample', core.predictFrames],
  ['backgroundClock', 'fps', (options) => core.backgroundClock(NEVER, options)],
  ['onTick', 'whenPaused', (options) => core.onTick(loop, options)],
  ['onFrame', 'limit', (options) => core.onFrame(loop, options)],
  ['damp', 'halflife', (options) => core.damp(loop, lerp, options)],
  ['tween', 'ease', (options) => core.tween(loop, options)],
  ['createStateMachine', 'start', (options) => core.createStateMachine(loop, options)],
  ['createActions', 'inputs', (options) => core.createActions(loop, {}, options)],
  ['button', 'deadZone', (options) => core.button([], options)],
  ['axis', 'deadzone', (options) => core.axis([], options)],
  ['stick', 'threshold', (options) => core.stick([], options)],
  ['keyboard', 'prevent', core.keyboard],
  ['pointer', 'prevent', (options) => core.pointer(canvas, options)],
  ['gamepads', 'pad', (options) => core.gamepads(loop, options)],
  ['pauseOnBlur', 'on', (options) => core.pauseOnBlur(loop, options)],
  ['createPhysics', 'subSteps', (o) => adapter.createPhysics(loop, createWorld(babylon).scene, o)],
  ['drawCrowd', 'colour', (options) => adapter.drawCrowd(loop, options)],
  ['levelOfDetail', 'distance', (options) => adapter.levelOfDetail(loop, stage().box, options)],
  ['runOnWorker', 'inputs', (options) => adapter.runOnWorker(spawn(), canvas, options)],
  ['resizeEngine', 'maxRatio', (options) => adapter.resizeEngine(stage().engine, NEVER, options)],
  ['renderScene', 'priority', (options) => adapter.renderScene(loop, stage().scene, options)],
  ['drawCommands', 'budget', (options) => adapter.drawCommands(loop, options)],
  ['bindEntities', 'destroy', (options) => adapter.bindEntities(stage().scene, options)],
  ['createHeap', 'wasm', createHeap],
  ['createTable', 'poses', (options) => createTable(smallHeap(), options)],
  ['createOverlay', 'hidden', (options) => devtools.createOverlay(loop, options)],
  ['createProfiler', 'target', (options) => devtools.createProfiler(loop, options)],
  ['createStopwatch', 'userTiming', devtools.createStopwatch],
  ['frameStats', 'now', (options) => devtools.frameStats(loop, options)],
  ['spikes', 'threshold', (options) => devtools.spikes(loop, options)],
  ['createPool', 'workers', (options) => createPool({}, options)],
  ['pool.run', 'transfers', (options) => startPool().run('echo', undefined, options)],
  ['pool.schedule', 'before', (o) => startPool().schedule('move', smallTable(), undefined, o)],
  ['rowJob', 'buffer', (options) => rowJob(() => {}, options)],
  ['afterTicks', 'deadline', (options) => afterTicks(loop, 1, options)],
  ['workerTask', 'timeout', (options) => workerTask(loop, options, () => undefined)],
];

describe('a misspelt option', () => {
  it.each(calls)('is refused by %s: %s', (call, typo, make) => {
    expect(() => make({ [typo]: 1 } as never)).toThrow(
      `${call}: unknown option "${typo}"; it takes`,
    );
  });

  it('is refused with a list of options that the compiler keeps complete', () => {
    const options: { hz?: number; step?: number } = { step: 10 };
    // @ts-expect-error The list lacks 'step'.
    const check = () => requireKnownOptions('call', options, ['hz']);
    expect(check).toThrow('call: unknown option "step"; it takes hz');
  });
});
