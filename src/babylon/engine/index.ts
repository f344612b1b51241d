export { engineClock, type EngineLike } from './engine-clock';
export { engineFrameOf } from './engine-frame';
export type { FramedEngine } from './internals';
export { renderScene, type SceneLike } from './render-scene';
export { type CameraScene, sceneCameras } from './scene-camera';
