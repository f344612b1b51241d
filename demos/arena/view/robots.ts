import { Color3, type Mesh, type TransformNode } from 'babylonjs';
import { map, type OperatorFunction, pipe } from 'rxjs';
import { bindEntities, setPose } from 'tickstream/babylon';
import type { Entity } from 'tickstream/sim';
import { type Box, mergeBoxes, xyz } from './boxes';
import { lit } from './paints';
import { TEAMS } from './palette';

/** An entity that is a player. */
export type Body = Entity & { readonly owner: number };

export const isBody = (entity: Entity): entity is Body => entity.owner !== undefined;

/**
 * Makes a model for each seat. The result keeps a copy in the scene for each player in a list of
 * entities, and passes the players on.
 */
export function buildRobots(
  root: TransformNode,
  look: 'robot' | 'ghost',
): OperatorFunction<readonly Entity[], readonly Body[]> {
  const scene = root.getScene();
  const material = lit(scene);
  material.emissiveColor = Color3.White().scale(look === 'ghost' ? 1 : 0.15);
  material.alpha = look === 'ghost' ? 0.3 : 1;

  const models = TEAMS.map(({ color }): Mesh => {
    const model = mergeBoxes(scene, 'model', partsOf(color));
    model.material = material;
    model.isVisible = false;
    model.parent = root;
    return model;
  });
  return pipe(
    map((entities) => entities.filter(isBody)),
    bindEntities(root, {
      key: ({ id }) => id,
      create: ({ owner }) => models[owner]!.createInstance(`${look} ${owner}`),
      update: (robot, { pose }) => setPose(robot, pose),
    }),
  );
}

/** It faces +x, and but for its gun it fills a player's hitbox. */
function partsOf(color: string): Box[] {
  const [dark, pale] = ['#39406b', '#f2f6ff'];
  return [
    [color, xyz(0.8, 0.65, 0.8), xyz(-0.02, -0.05, 0)],
    [color, xyz(0.62, 0.4, 0.62), xyz(0, 0.53, 0)],
    ['#0b1020', xyz(0.3, 0.18, 0.66), xyz(0.19, 0.54, 0)],
    [pale, xyz(0.5, 0.04, 0.14), xyz(0, 0.74, 0)],
    [dark, xyz(0.2, 0.55, 0.56), xyz(-0.45, 0.08, 0)],
    [pale, xyz(0.75, 0.18, 0.18), xyz(0.65, 0.125, 0)],
    ...[1, -1].flatMap((side): Box[] => [
      [dark, xyz(1, 0.32, 0.36), xyz(0, -0.59, side * 0.42)],
      [pale, xyz(0.45, 0.34, 0.22), xyz(0, 0.12, side * 0.51)],
    ]),
  ];
}
