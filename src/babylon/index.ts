export { lerpPose, type Pose } from '../math';
export { applyPose, type NodeLike } from './apply-pose';
export { disposed, type DisposableLike } from './disposed';
export { engineClock, type EngineLike } from './engine-clock';
export { fromBabylon, type BabylonObservable } from './from-babylon';
export { renderScene, type SceneLike } from './render-scene';
