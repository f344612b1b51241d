// Never run: types.test.ts compiles it once for each Babylon package.
import type * as Babylon from '@babylonjs/core';
import type { Subscription } from 'rxjs';
import type { Loop } from 'tickstream';
import { type Character, createPhysics, type Physics } from 'tickstream/babylon';

declare const loop: Loop;
declare const scene: Babylon.Scene;
declare const mesh: Babylon.Mesh;
declare const aggregate: Babylon.PhysicsAggregate;

const physics = createPhysics(loop, scene, { substeps: 2 });
physics satisfies Physics<Babylon.PhysicsBody>;
physics.bind(loop.timeline('slow'), aggregate.body) satisfies Subscription;
physics.teleport(aggregate.body, { position: mesh.position });
physics.collision$.subscribe(({ a }) => a.applyImpulse(mesh.position, mesh.position));
physics.trigger$.subscribe(({ b }) => b.transformNode.dispose());

declare const controller: Babylon.PhysicsCharacterController;
declare const pivot: Babylon.TransformNode;

const hero = physics.addCharacter(controller, mesh) satisfies Character<Babylon.PhysicsBody>;
physics.addCharacter(controller, pivot).move(mesh.position);
physics.bind(loop, hero);
physics.bind(loop, controller);
physics.teleport(hero, { position: hero.position });
physics.collision$.subscribe(({ a }) => a === hero.body && hero.ground?.getLinearVelocity());

// @ts-expect-error A body is not a controller.
physics.addCharacter(aggregate.body, mesh);
// @ts-expect-error Events name the character's body.
physics.trigger$.subscribe(({ a }) => a === hero);
// @ts-expect-error A mesh is not a body.
physics.bind(loop, mesh);
// @ts-expect-error A mesh is not a scene.
createPhysics(loop, mesh);
// @ts-expect-error An 'end' has no point.
physics.collision$.subscribe(({ point }) => point.x);
