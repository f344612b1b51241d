// The bodies that a game lists for drawing and for raycasts. Start at entity.ts. hitboxes.ts keeps
// the bodies of recent ticks, for lag compensation. riders.ts carries an entity along with its
// parent, and kill-cam.ts plays back what was drawn.

export { blendEntities, blendPose, hasTeleported } from './blend-entities';
export type { Entity, Hit, Ray, Shape } from './entity';
export { Hitboxes, withShape } from './hitboxes';
export {
  createKillCam,
  type KillCam,
  type KillCamFrame,
  type KillCamOptions,
  type KillCamPlayOptions,
} from './kill-cam';
export { isPredictedBy } from './mix-moments';
export { raycast } from './raycast';
export { carry, type EntitiesById, indexById, isRider, placeRiders } from './riders';
