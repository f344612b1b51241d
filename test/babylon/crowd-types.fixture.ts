// Never run: types.test.ts compiles it once for each Babylon package.
import type * as Babylon from '@babylonjs/core';
import type { Observable } from 'rxjs';
import type { Loop } from 'tickstream';
import { type CrowdFrame, drawCrowd } from 'tickstream/babylon';
import { type PoseTable, type RowId, stepTable, type Table } from 'tickstream/columns';

declare const loop: Loop;
declare const scene: Babylon.Scene;
declare const mesh: Babylon.Mesh;
declare const instance: Babylon.InstancedMesh;
declare const camera: Babylon.ArcRotateCamera;
declare const birds: PoseTable<{ speed: 'f32' }>;
declare const scores: Table<{ points: 'u32' }>;
declare const frame: CrowdFrame;

const birds$ = loop.tick$.pipe(stepTable(birds));
birds$.pipe(drawCrowd(loop, { mesh, color: true })) satisfies Observable<CrowdFrame>;
birds$.pipe(drawCrowd(loop, { levels: [mesh, null], distances: [50], camera }));
frame.idOf(scene.pick(0, 0)) satisfies RowId | undefined;
scene.onPointerObservable.add(({ pickInfo }) => frame.idOf(pickInfo));

// @ts-expect-error: it has no poses.
loop.tick$.pipe(stepTable(scores), drawCrowd(loop, { mesh }));
// @ts-expect-error
drawCrowd(loop, { mesh: instance });
// @ts-expect-error
drawCrowd(loop, { mesh, levels: [mesh] });
// @ts-expect-error
drawCrowd(loop, {});
