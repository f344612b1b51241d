// Never run: types.test.ts compiles it once for each Babylon package.
import type * as Babylon from '@babylonjs/core';
import { type Observable, of } from 'rxjs';
import type { Loop } from 'tickstream';
import { batchStatic, drawCommands, drawOnce, occlusion } from 'tickstream/babylon';
import { type Draw, levelOfDetail, showLevel } from 'tickstream/babylon';

declare const loop: Loop;
declare const mesh: Babylon.Mesh;
declare const instance: Babylon.InstancedMesh;
declare const node: Babylon.TransformNode;
declare const camera: Babylon.ArcRotateCamera;
declare const matrix: Babylon.Matrix;

levelOfDetail(loop, instance, { camera, distances: [5] }) satisfies Observable<number>;
levelOfDetail(loop, node).pipe(showLevel([mesh, instance, node, null]));
occlusion(mesh) satisfies Observable<boolean>;
occlusion(batchStatic(node.getChildMeshes()).meshes);
batchStatic([mesh]).meshes satisfies readonly Babylon.Mesh[];
of(drawOnce(mesh, matrix)).pipe(drawCommands(loop)) satisfies Observable<Draw>;
of(drawOnce(mesh, matrix.m), () => mesh.dispose()).pipe(drawCommands(loop, { name: 'marks' }));

// @ts-expect-error
levelOfDetail(loop, mesh, { camera: node });
// @ts-expect-error
occlusion(node);
// @ts-expect-error
batchStatic([node]);
// @ts-expect-error
drawOnce(instance, matrix);
// @ts-expect-error
drawOnce(mesh, node.position);
// @ts-expect-error
of('draw').pipe(drawCommands(loop));
