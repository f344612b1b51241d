// Babylon is imported piece by piece here, so that what is left out is a silent stub.
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder';
import { Logger } from '@babylonjs/core/Misc/logger';
import { Scene } from '@babylonjs/core/scene';
import { of } from 'rxjs';
import { batchStatic, drawCommands, drawOnce, occlusion } from 'tickstream/babylon';
import { expect, it, onTestFinished } from 'vitest';
import { record, startLoop } from '../../support/loops';

Logger.LogLevels = Logger.ErrorLogLevel;

function setUp() {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  scene.activeCamera = new FreeCamera('camera', Vector3.Zero(), scene);
  return { engine, scene, box: CreateBox('box', {}, scene) };
}

it('batchStatic needs no import', () => {
  const { box } = setUp();
  expect(batchStatic([box, box.clone('other')]).meshes.length).toBe(1);
});

it('drawCommands names the import for thin instances', async () => {
  const { scene, box } = setUp();
  const { loop, tick } = startLoop();
  const draw = () => {
    const seen = record(of(drawOnce(box, Matrix.Identity())).pipe(drawCommands(loop)));
    tick(2);
    return seen.error;
  };
  expect(String(draw())).toContain("add import '@babylonjs/core/Meshes/thinInstanceMesh';");
  expect(scene.meshes.length).toBe(1);
  await import('@babylonjs/core/Meshes/thinInstanceMesh');
  expect(draw()).toBeUndefined();
});

it('occlusion names the imports for queries', async () => {
  const missing = () => {
    const { engine, box } = setUp();
    engine.getCaps().supportOcclusionQuery = true;
    Object.assign(engine, { _gl: { createQuery: () => ({}), deleteQuery: () => {} } });
    const seen = record(occlusion(box));
    seen.stop();
    Object.assign(engine, { _gl: undefined });
    return (seen.error as Error | undefined)?.message.match(/@babylonjs[^']+/g);
  };
  expect(missing()).toEqual([
    '@babylonjs/core/Engines/AbstractEngine/abstractEngine.query',
    '@babylonjs/core/Engines/Extensions/engine.query',
    '@babylonjs/core/Rendering/boundingBoxRenderer',
  ]);
  await import('@babylonjs/core/Engines/AbstractEngine/abstractEngine.query');
  await import('@babylonjs/core/Engines/Extensions/engine.query');
  expect(missing()).toEqual(['@babylonjs/core/Rendering/boundingBoxRenderer']);
  await import('@babylonjs/core/Rendering/boundingBoxRenderer');
  expect(missing()).toBeUndefined();
});
