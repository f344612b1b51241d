// What a snippet that shows no imports may use.
export * from 'rxjs';
export * from 'tickstream';
export * from 'tickstream/babylon';
export * from 'tickstream/columns';
export * from 'tickstream/colyseus';
export * from 'tickstream/devtools';
export * from 'tickstream/jobs';
export * from 'tickstream/math';
export * from 'tickstream/net';
export * from 'tickstream/server';
export * from 'tickstream/sim';
export * from 'tickstream/testing';
export { Engine, Matrix, PointerEventTypes, Scene, Vector3 } from '@babylonjs/core';
export { default as assert } from 'node:assert';
export { scanInto, withCell } from 'tickstream/rules';
