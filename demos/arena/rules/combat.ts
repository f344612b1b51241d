import { fixed, fixedVec3, type Vec3 } from 'tickstream/math';
import type { Context } from 'tickstream/sim';
import { bodyOf, isBodyOf } from './bodies';
import { SPAWNS } from './map';
import { type ArenaEvent, FULL_HEALTH, isAlive, type Player, type State } from './state';

export const COOLDOWN = 18;
export const RESPAWN_TICKS = 120;
/** Shots fly level, this far above the feet: a jump dodges them, and spoils your own. */
export const GUN_HEIGHT = 0.875;

export function muzzleOf({ position }: Player): Vec3 {
  const { x, y, z } = fixedVec3.toVec3(position);
  return { x, y: y + GUN_HEIGHT, z };
}

export function shoot(state: State, player: Player, context: Context<ArenaEvent>): void {
  const { seat, aim } = player;
  player.cooldown = COOLDOWN;
  player.shots++;
  const key = `${seat}/${player.shots}`;

  // With `seat`, the ray passes through the shooter, and on a server it meets the others where
  // the shooter saw them. That is all that lag compensation asks of the rules.
  const origin = muzzleOf(player);
  const direction = fixedVec3.toVec3({ x: fixed.cos(aim), y: fixed.ZERO, z: fixed.sin(aim) });
  const hit = context.raycast({ origin, direction, seat });
  context.emit({ type: 'shot', key, seat, owner: seat, from: origin, to: hit?.point ?? origin });

  // What the shooter saw may have died since.
  const victim =
    hit && state.players.find((other) => isAlive(other) && isBodyOf(other, hit.entity));
  if (!hit || !victim) return;
  const blow = { seat: victim.seat, by: seat, owner: seat };
  context.emit({ type: 'hit', key: `${key}/${victim.seat}`, ...blow, at: hit.point });
  if (--victim.health > 0) return;

  player.score++;
  victim.deaths++;
  victim.respawnIn = RESPAWN_TICKS;
  const at = bodyOf(victim).pose.position;
  context.emit({ type: 'death', key: `${victim.seat}/${victim.deaths}`, ...blow, at });
}

/** Brings a player back, in the corner that is furthest from the living. */
export function respawn(state: State, player: Player, context: Context<ArenaEvent>): void {
  const living = state.players.filter(isAlive);
  const room = SPAWNS.map((spawn) =>
    Math.min(...living.map(({ position }) => fixedVec3.distance(spawn, position))),
  );
  player.position = SPAWNS[room.indexOf(Math.max(...room))]!;
  player.velocity = fixedVec3.ZERO;
  player.health = FULL_HEALTH;

  const { seat, deaths } = player;
  context.emit({
    type: 'spawn',
    key: `${seat}/${deaths}`,
    seat,
    owner: seat,
    at: bodyOf(player).pose.position,
  });
}
