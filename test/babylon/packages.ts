import * as core from '@babylonjs/core';
import umd from 'babylonjs';
import { config } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { describe, expect, onTestFinished, vi } from 'vitest';

/** The two packages are one API under unrelated types; types.test.ts checks each by its own. */
export type Babylon = typeof core;

export function describeWithBabylon(name: string, body: (babylon: Babylon) => void) {
  const packages = { '@babylonjs/core': core, babylonjs: umd as unknown as Babylon };
  for (const [packageName, babylon] of Object.entries(packages)) {
    babylon.Logger.LogLevels = babylon.Logger.WarningLogLevel | babylon.Logger.ErrorLogLevel;
    describe(`${name} with ${packageName}`, () => body(babylon));
  }
}

/** An engine, a scene, a camera and a box. The engine draws only when `frame` is called. */
export function createStage(babylon: Babylon) {
  const engine = new babylon.NullEngine();
  let request: ((timestamp?: number) => void) | undefined;
  engine.customAnimationFrameRequester = {
    requestAnimationFrame: (callback: () => void) => ((request = callback), 1),
    cancelAnimationFrame: () => (request = undefined),
  };
  const frame = (timestamp?: number) => {
    const callback = request;
    request = undefined;
    callback?.(timestamp);
  };
  const scene = new babylon.Scene(engine);
  const camera = new babylon.FreeCamera('camera', new babylon.Vector3(0, 0, -10), scene);
  const box = babylon.MeshBuilder.CreateBox('box', {}, scene);
  onTestFinished(() => {
    if (!engine.isDisposed) engine.dispose();
  });
  return { engine, scene, camera, box, frame };
}

export const marbles = () =>
  new TestScheduler((actual, expected) => expect(actual).toEqual(expected));

/** Takes over timers, and returns a way to read the errors that RxJS has reported as uncaught. */
export function catchUnhandled() {
  const errors: string[] = [];
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  config.onUnhandledError = (error: Error) => errors.push(error.message);
  onTestFinished(() => {
    config.onUnhandledError = null;
    vi.useRealTimers();
  });
  return () => {
    vi.runOnlyPendingTimers();
    return errors;
  };
}
