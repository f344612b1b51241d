// Never run: types.test.ts compiles it once for each Babylon package.
import type * as Babylon from '@babylonjs/core';
import { of, scan, takeUntil, type Observable, type Subscription } from 'rxjs';
import { createLoop, interpolate, type Clock } from 'tickstream';
import { applyPose, disposed, engineClock, fromBabylon, renderScene } from 'tickstream/babylon';
import { lerpPose, lerpVec3, type Pose, slerp } from 'tickstream/math';

declare const engine: Babylon.Engine;
declare const engines: [Babylon.AbstractEngine, Babylon.WebGPUEngine, Babylon.NullEngine];
declare const scene: Babylon.Scene;
declare const mesh: Babylon.Mesh;
declare const nodes: [
  Babylon.TransformNode,
  Babylon.InstancedMesh,
  Babylon.Camera,
  Babylon.FreeCamera,
  Babylon.ArcRotateCamera,
  Babylon.PointLight,
];
declare const material: Babylon.Material;
declare const skyLight: Babylon.HemisphericLight;
declare const position: Babylon.Vector3;
declare const rotation: Babylon.Quaternion;
declare const ship: Pose & { fuel: number };

const loop = createLoop({ clock: engineClock(engine) });
engines.map(engineClock) satisfies Clock[];
renderScene(loop.timeline('world'), scene, { after: 'sky' }) satisfies Subscription;
nodes.forEach((node) => of({ position, rotation, scale: position }).subscribe(applyPose(node)));
[mesh, scene, engine, skyLight].map(disposed) satisfies Observable<void>[];
lerpPose(
  { position: lerpVec3(position, position, 0), rotation: slerp(rotation, rotation, 0) },
  ship,
  0,
);

// A state with fields of its own is a pose.
loop.tick$
  .pipe(
    scan((state) => ({ ...state, fuel: state.fuel - 1 }), ship),
    interpolate(loop, lerpPose),
    takeUntil(disposed(scene)),
  )
  .subscribe(applyPose(mesh));

// The value's type comes through.
const pointer$ = fromBabylon(scene.onPointerObservable);
pointer$ satisfies Observable<Babylon.PointerInfo>;
// @ts-expect-error
pointer$ satisfies Observable<string>;

// @ts-expect-error
engineClock(scene);
// @ts-expect-error
renderScene(loop, mesh);
// @ts-expect-error
renderScene(loop, engine);
// @ts-expect-error
renderScene(loop, scene, { phase: 'physics' });
// @ts-expect-error
applyPose(skyLight);
// @ts-expect-error
applyPose({ position });
// @ts-expect-error
of(position).subscribe(applyPose(mesh));
// @ts-expect-error
of({ position, rotation: position }).subscribe(applyPose(mesh));
// @ts-expect-error: it cannot say whether it is disposed already.
disposed(material);
// @ts-expect-error
fromBabylon(of(1));
