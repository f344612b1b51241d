// Moves Babylon's `PhysicsCharacterController` for `createPhysics`. Start at character.ts, the
// public face, then motor.ts, which is one tick's move. sweep.ts and floors.ts are its geometry,
// on top of probe.ts, which asks Havok what is near. triggers.ts finds the triggers on its way.
// takeoff.ts limits the speed that it keeps of a platform, and crush.ts frees it when it is pinned.
//
// The controller supplies the shape, the settings and a kinematic body. Its own `integrate` is not
// used, because its result depends on the length of the step: it climbs no step in a move shorter
// than `keepDistance`, and it takes a platform's velocity from the previous step.
export type { Character } from './character';
export { CharacterSet } from './character-set';
export type { CharacterControllerLike } from './controller';
export type { CharacterState, TickedCharacter } from './ticked-character';
