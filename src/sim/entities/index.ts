export { blendEntities, blendPose, hasTeleported } from './blend-entities';
export type { Entity, Hit, Ray, Shape } from './entity';
export { Hitboxes, withShape } from './hitboxes';
export { raycast } from './raycast';
