// Connects a loop to Babylon's engine. engine-clock.ts drives a loop from the render loop, and
// render-scene.ts renders a scene in a loop's frame. Both rest on engine-frame.ts, which keeps
// Babylon's frame in step with the loop's.
export { engineClock, type EngineLike } from './engine-clock';
export { engineFrameOf } from './engine-frame';
export type { FramedEngine } from './internals';
export { renderScene, type SceneLike } from './render-scene';
export { type CameraScene, sceneCameras } from './scene-camera';
