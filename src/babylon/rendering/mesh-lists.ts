/** The parts of a scene that keep lists of meshes. */
export interface ListingScene {
  readonly lights: readonly { includedOnlyMeshes: unknown[]; excludedMeshes: unknown[] }[];
  readonly textures: readonly { renderList?: unknown[] | null }[];
  readonly meshes: readonly unknown[];
  readonly frameGraph?: { readonly tasks: readonly ListingTask[] } | null;
}

/** A frame graph's task, which may take a list of meshes, and may make one. */
interface ListingTask {
  readonly objectList?: { readonly meshes: unknown[] | null };
  readonly outputObjectList?: { readonly meshes: unknown[] | null };
}

/** The lists that decide which lights, shadow maps, mirrors and graph tasks a mesh takes part in. */
export function meshLists(scene: ListingScene): unknown[][] {
  return [
    ...scene.lights.flatMap((light) => [light.includedOnlyMeshes, light.excludedMeshes]),
    ...scene.textures.map((texture) => texture.renderList ?? []),
    ...frameGraphLists(scene),
  ].filter((list) => list.length);
}

/** The lists that the user gave to a frame graph. Babylon fills the others itself. */
function frameGraphLists(scene: ListingScene): unknown[][] {
  const tasks = scene.frameGraph?.tasks ?? [];
  const automatic = [scene.meshes, ...tasks.map((task) => task.outputObjectList?.meshes)];
  return tasks
    .map((task) => task.objectList?.meshes ?? [])
    .filter((list) => !automatic.includes(list));
}

/** Adds `substitute` to every list that has `original`. Returns a function that removes it. */
export function addToSameLists(
  scene: ListingScene,
  original: unknown,
  substitute: unknown,
): () => void {
  const lists = meshLists(scene).filter((list) => list.includes(original));
  for (const list of lists) if (!list.includes(substitute)) list.push(substitute);
  return () => {
    for (const list of lists)
      if (list.includes(substitute)) list.splice(list.indexOf(substitute), 1);
  };
}
