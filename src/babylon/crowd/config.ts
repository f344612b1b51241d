import { fail, requireKnownOptions, requireOneOf } from '../../internal/validate';
import { type LevelOptions, type Levels, readLevels } from '../../columns/instancing';
import { requirePlainMesh } from '../rendering';
import type { CrowdCameraLike, CrowdMesh, CrowdMeshLike, CrowdScene } from './internals';

/** @inline */
interface CrowdSettings extends LevelOptions {
  /**
   * Gives each instance a colour, from `f32` columns (0 to 1) or `u8` ones (0 to 255). Name three
   * or four columns; `true` means `r`, `g`, `b`, and `a` if the table has it.
   */
  color?: boolean | readonly string[];
  /**
   * Whether to leave out instances that the camera cannot see. True by default. No instance is left
   * out while a mesh is also drawn from another viewpoint, as for a shadow or a mirror.
   */
  cull?: boolean;
  /** `false` forces the JavaScript kernels. Otherwise SIMD is used if the heap has it. */
  simd?: boolean;
  /** The camera to cull for. By default the scene's active camera, or that of its frame graph. */
  camera?: CrowdCameraLike;
}

/**
 * One `mesh` for the whole crowd, or one for each of its `levels` of detail, the nearest first. A
 * level that is `null` draws nothing, and the last level serves all greater distances.
 */
export type CrowdOptions = CrowdSettings &
  (
    | { mesh: CrowdMeshLike; levels?: undefined }
    | { levels: readonly (CrowdMeshLike | null)[]; mesh?: undefined }
  );

const CALL = 'drawCrowd';
const OPTIONS = [
  'mesh',
  'levels',
  'distances',
  'hysteresis',
  'color',
  'cull',
  'simd',
  'camera',
] as const;

/** The options of `drawCrowd`, checked and with their defaults. */
export interface CrowdConfig extends Levels {
  readonly meshes: readonly (CrowdMesh | null)[];
  readonly scene: CrowdScene;
  readonly camera: CrowdCameraLike | undefined;
  readonly color: boolean | readonly string[];
  readonly cull: boolean;
  readonly simd: boolean;
}

export function readCrowdOptions(options: CrowdOptions): CrowdConfig {
  requireKnownOptions(CALL, options, OPTIONS);
  const { color = false, cull = true, simd = true, camera } = options;
  const meshes = readMeshes(options);
  const levels = readLevels(CALL, options);
  if (levels.distances.length < meshes.length - 1) {
    const expected = `at least ${meshes.length - 1}, one between each two levels`;
    fail(CALL, 'distances.length', expected, levels.distances.length);
  }
  if (typeof color !== 'boolean' && !Array.isArray(color)) {
    fail(CALL, 'color', 'true, false or the names of columns', color);
  }
  requireOneOf(CALL, 'cull', cull, [true, false]);
  requireOneOf(CALL, 'simd', simd, [true, false]);
  if (camera !== undefined && typeof camera?.getTransformationMatrix !== 'function') {
    fail(CALL, 'camera', 'a Babylon camera', camera);
  }
  const scene = meshes.find((mesh) => mesh !== null)!.getScene();
  return { ...levels, meshes, scene, camera, color, cull, simd };
}

function readMeshes({ mesh, levels }: CrowdOptions): (CrowdMesh | null)[] {
  if (levels === undefined) return [readMesh('mesh', mesh)];
  if (mesh !== undefined) fail(CALL, 'mesh', 'left out when there are levels', mesh);
  if (!Array.isArray(levels) || levels.every((level) => level === null)) {
    fail(CALL, 'levels', 'an array with at least one mesh', levels);
  }

  const meshes = Array.from(levels, (level, index) =>
    level === null ? null : readMesh(`levels[${index}]`, level),
  );
  const scene = meshes.find((level) => level !== null)!.getScene();
  for (const [index, level] of meshes.entries()) {
    const name = `levels[${index}]`;
    if (level === null) continue;
    if (meshes.indexOf(level) < index) fail(CALL, name, 'a mesh of its own (clone it)', level.name);
    if (level.getScene() !== scene) fail(CALL, name, 'in the same scene as the others', level.name);
  }
  return meshes;
}

function readMesh(name: string, value: unknown): CrowdMesh {
  const mesh = value as CrowdMesh;
  requirePlainMesh(CALL, name, mesh, { instances: 'clone it', levels: 'use levels' });
  return mesh;
}

/**
 * Refuses a crowd that WebGPU's snapshot rendering cannot show. A snapshot replays recorded draw
 * calls with their instance counts, and culling and levels of detail change those in every frame.
 */
export function requireNoSnapshot({ scene, cull, meshes }: CrowdConfig): void {
  if (!scene.getEngine().snapshotRendering || (!cull && meshes.length === 1)) return;
  throw new Error(
    'drawCrowd: engine.snapshotRendering replays a fixed number of instances, so it cannot show a ' +
      'crowd that is culled or has levels. Turn it off, or give drawCrowd one mesh and cull: false',
  );
}
