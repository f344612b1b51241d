// The bodies that a game lists for drawing and for raycasts. Start at entity.ts. hitboxes.ts keeps
// the bodies of recent ticks, for lag compensation.

export { blendEntities, blendPose, hasTeleported } from './blend-entities';
export type { Entity, Hit, Ray, Shape } from './entity';
export { Hitboxes, withShape } from './hitboxes';
export { raycast } from './raycast';
