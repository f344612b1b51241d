/** The parts of a scene that keep lists of meshes. */
export interface ListingScene {
  readonly lights: readonly { includedOnlyMeshes: unknown[]; excludedMeshes: unknown[] }[];
  readonly textures: readonly { renderList?: unknown[] | null }[];
}

/** The lists that decide which lights, shadow maps and mirrors a mesh takes part in. */
export function meshLists(scene: ListingScene): unknown[][] {
  return [
    ...scene.lights.flatMap((light) => [light.includedOnlyMeshes, light.excludedMeshes]),
    ...scene.textures.map((texture) => texture.renderList ?? []),
  ].filter((list) => list.length);
}

/** Puts `standIn` on every list that `original` is on, and returns the way back. */
export function listAlongside(
  scene: ListingScene,
  original: unknown,
  standIn: unknown,
): () => void {
  const lists = meshLists(scene).filter((list) => list.includes(original));
  for (const list of lists) if (!list.includes(standIn)) list.push(standIn);
  return () => {
    for (const list of lists) if (list.includes(standIn)) list.splice(list.indexOf(standIn), 1);
  };
}
