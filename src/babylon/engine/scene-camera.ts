import type { EngineView, FramedEngine } from './internals';

/** The part of a scene that says which cameras it is drawn through. */
export interface CameraScene<Camera> {
  readonly activeCamera: Camera | null;
  readonly activeCameras?: readonly Camera[] | null;
  readonly frameGraph?: { findMainCamera(): Camera | null } | null;
  getEngine(): unknown;
}

/** The main camera that a scene is drawn through: the first of its `sceneCameras`. */
export function sceneCamera<Camera>(scene: CameraScene<Camera>): Camera | undefined {
  return sceneCameras(scene)[0];
}

/**
 * Every camera that a scene is drawn through in one frame, without repeats. There are several on a
 * split screen, or when the engine has views. With a frame graph, Babylon keeps `activeCamera` null
 * and the graph holds the camera.
 */
export function sceneCameras<Camera>(scene: CameraScene<Camera>): readonly Camera[] {
  if (scene.frameGraph) return listOf(scene.frameGraph.findMainCamera());

  const active = scene.activeCameras?.length ? scene.activeCameras : listOf(scene.activeCamera);
  const { views } = scene.getEngine() as FramedEngine;
  if (!views?.length) return active;

  // A view replaces the active cameras only in the scene that its own camera belongs to.
  const cameras = views
    .filter((view) => view.enabled && isShownIn(view, scene, views))
    .flatMap((view) => (sceneOf(view) === scene ? ([view.camera].flat() as Camera[]) : active));
  return cameras.length ? [...new Set(cameras)] : active;
}

/**
 * Whether a view shows a scene. A scene that has a view of its own stays out of the views of other
 * scenes. Any other scene, such as a HUD, is in every view.
 */
export function isShownIn(view: EngineView, scene: unknown, views: readonly EngineView[]): boolean {
  const owner = sceneOf(view);
  return !owner || owner === scene || !views.some((other) => sceneOf(other) === scene);
}

/** The scene that a view's camera belongs to, if the view has a camera. */
function sceneOf({ camera }: EngineView): unknown {
  return [camera].flat()[0]?.getScene();
}

function listOf<Camera>(camera: Camera | null | undefined): Camera[] {
  return camera ? [camera] : [];
}
