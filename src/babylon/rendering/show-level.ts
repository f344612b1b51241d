import { defer, finalize, type MonoTypeOperatorFunction, tap } from 'rxjs';
import { fail, requireWhole } from '../../internal/validate';

/** The part of a node that `showLevel` uses to switch it and its children on and off. */
export interface SwitchableLike {
  readonly parent: SwitchableLike | null;
  isEnabled(checkAncestors: boolean): boolean;
  setEnabled(value: boolean): void;
}

/**
 * Enables the mesh of each level and disables the others. `null` shows nothing, and the last entry
 * serves all farther levels. When the stream ends, each mesh gets its earlier enabled state back.
 *
 *     levelOfDetail(world, tree).pipe(showLevel([full, simple, card, null])).subscribe();
 */
export function showLevel(
  meshes: readonly (SwitchableLike | null)[],
): MonoTypeOperatorFunction<number> {
  const levels = readMeshes(meshes);
  const nodes = [...new Set(levels)].filter((node) => node !== null);

  return (source) =>
    defer(() => {
      const wasEnabled = nodes.map((node) => node.isEnabled(false));
      return source.pipe(
        tap((level) => {
          requireWhole('showLevel', 'level', level, 0);
          const shown = levels[Math.min(level, levels.length - 1)];
          for (const node of nodes) node.setEnabled(node === shown);
        }),
        finalize(() => nodes.forEach((node, index) => node.setEnabled(wasEnabled[index]!))),
      );
    });
}

function readMeshes(meshes: readonly (SwitchableLike | null)[]): (SwitchableLike | null)[] {
  if (!Array.isArray(meshes) || !meshes.length) {
    fail('showLevel', 'meshes', 'a non-empty array', meshes);
  }
  const levels: (SwitchableLike | null)[] = [...meshes];
  for (const [index, node] of levels.entries()) {
    if (node === null) continue;
    if (typeof node?.setEnabled !== 'function') {
      fail('showLevel', `meshes[${index}]`, 'a Babylon node or null', node);
    }
    for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
      if (!levels.includes(ancestor)) continue;
      throw new Error(
        `showLevel: meshes[${index}] is under meshes[${levels.indexOf(ancestor)}] and would be hidden with it; give them a common parent`,
      );
    }
  }
  return levels;
}
