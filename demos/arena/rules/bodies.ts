// The state as boxes in ordinary numbers. Rays meet these and the view draws these, so a player
// hits what they see.
import { fixed, fixedVec3, type Fixed, type Quat, type Vec3 } from 'tickstream/math';
import type { Entity } from 'tickstream/sim';
import { type ArenaMap, PILLARS } from './map';
import { isAlive, type Player, type State } from './state';

export const LAYERS = { players: 1, blocks: 2 };
export const PLAYER_SIZE: Vec3 = { x: 1, y: 1.5, z: 1.25 };

const HALF = fixed.from(0.5);

const pillars = blocksOf(PILLARS);

export function entities({ players }: State): Entity[] {
  return [...pillars, ...players.filter(isAlive).map(bodyOf)];
}

export function blocksOf({ blocks }: ArenaMap): Entity[] {
  return blocks.map(({ kind, centre, size }, index) => ({
    id: `${kind} ${index}`,
    pose: { position: centre },
    shape: { size },
    layer: LAYERS.blocks,
  }));
}

export function bodyOf(player: Player): Entity {
  const { x, y, z } = fixedVec3.toVec3(player.position);
  return {
    id: `player ${player.seat}`,
    owner: player.seat,
    // Each life has its own count, so a respawn is never drawn as a slide across the arena.
    teleports: player.deaths,
    pose: { position: { x, y: y + PLAYER_SIZE.y / 2, z }, rotation: facing(player.aim) },
    shape: { size: PLAYER_SIZE },
    layer: LAYERS.players,
  };
}

/** Whether an entity is this player in their present life, and not in one that has ended. */
export function isBodyOf({ seat, deaths }: Player, { owner, teleports }: Entity): boolean {
  return owner === seat && teleports === deaths;
}

/** As `axisAngle`, but without `Math.sin`, whose last bits differ between engines. */
function facing(aim: Fixed): Quat {
  const half = fixed.mul(fixed.neg(aim), HALF);
  return { x: 0, y: fixed.toNumber(fixed.sin(half)), z: 0, w: fixed.toNumber(fixed.cos(half)) };
}
