// The bodies that a game lists for drawing and for raycasts. Start at entity.ts. hitboxes.ts keeps
// the bodies of recent ticks, for lag compensation, and ray-caster.ts finds what a ray meets among
// them. riders.ts carries an entity along with its parent, and kill-cam.ts plays back what was drawn.

export { blendEntities, blendPose, hasTeleported } from './blend-entities';
export type { Entity, Hit, Ray, Shape } from './entity';
export { Hitboxes } from './hitboxes';
export {
  createKillCam,
  type KillCam,
  type KillCamFrame,
  type KillCamOptions,
  type KillCamPlayOptions,
} from './kill-cam';
export { isPredictedBy } from './mix-moments';
export { RayCaster } from './ray-caster';
export { carry, type EntitiesById, indexById, isRider, placeRiders } from './riders';
