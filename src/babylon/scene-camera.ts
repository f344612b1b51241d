/** What we need of a scene, to tell which cameras it is drawn through. */
export interface CameraScene<Camera> {
  readonly activeCamera: Camera | null;
  readonly activeCameras?: readonly Camera[] | null;
  readonly frameGraph?: { findMainCamera(): Camera | null } | null;
  getEngine(): unknown;
}

interface ViewCamera {
  getScene(): unknown;
}

/** An engine, with the views that `registerView` has given it. */
interface EngineWithViews {
  readonly views?: readonly {
    readonly enabled: boolean;
    readonly camera?: ViewCamera | readonly ViewCamera[];
  }[];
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
  const views = (scene.getEngine() as EngineWithViews).views?.filter((view) => view.enabled);
  if (!views?.length) return active;

  // A view replaces the active cameras only in the scene that its own camera belongs to.
  const cameras = views.flatMap((view) => {
    const own = [view.camera ?? []].flat();
    return own[0]?.getScene() === scene ? (own as Camera[]) : active;
  });
  return [...new Set(cameras)];
}

function listOf<Camera>(camera: Camera | null | undefined): Camera[] {
  return camera ? [camera] : [];
}
