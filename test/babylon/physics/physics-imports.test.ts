// Babylon is imported piece by piece here, so scenes have no physics at first.
import { readFileSync } from 'node:fs';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode';
import { Logger } from '@babylonjs/core/Misc/logger';
import { PhysicsMotionType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin';
import { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin';
import { Scene } from '@babylonjs/core/scene';
import HavokPhysics from '@babylonjs/havok';
import { createPhysics } from 'tickstream/babylon';
import { expect, it, onTestFinished } from 'vitest';
import { startLoop } from '../../support/loops';

Logger.LogLevels = Logger.ErrorLogLevel;

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url));

it('physics needs the one import that its error and the manual name', async () => {
  const line = "import '@babylonjs/core/Physics/physicsEngineComponent'";
  const wasm = read('node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm');
  const havok = await HavokPhysics({ wasmBinary: new Uint8Array(wasm).buffer });
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  const { loop } = startLoop();
  const addBody = () => {
    scene.enablePhysics(null, new HavokPlugin(true, havok));
    return new PhysicsBody(new TransformNode('ball'), PhysicsMotionType.DYNAMIC, false, scene);
  };

  expect(addBody).toThrow('No Physics Engine available.');
  expect(() => createPhysics(loop, scene)).toThrow(line);
  expect(String(read('docs/physics.md'))).toContain(line);

  await import('@babylonjs/core/Physics/physicsEngineComponent');
  expect(addBody).not.toThrow();
  expect(() => createPhysics(loop, scene).dispose()).not.toThrow();
});
