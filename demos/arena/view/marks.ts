import { PLAYER_SIZE } from '../rules/bodies';
import { FULL_HEALTH, type State } from '../rules/state';
import { xyz } from './boxes';
import type { Brush } from './brush';
import { TEAMS } from './palette';
import type { Body } from './robots';

/** A pool of light under a player, which shows how high a jump is, and its health above. */
export function paintMarks(
  brush: Brush,
  { owner, pose }: Body,
  { players }: State,
  isMe: boolean,
): void {
  const { x, y, z } = pose.position;
  const { color } = TEAMS[owner]!;
  brush.light(xyz(x, 0.02, z), xyz(4, 1, 4), color, isMe ? 0.9 : 0.45);

  const health = players.find(({ seat }) => seat === owner)?.health ?? 0;
  for (let pip = 0; pip < FULL_HEALTH; pip++) {
    const at = xyz(x + 0.32 * (pip - (FULL_HEALTH - 1) / 2), y + PLAYER_SIZE.y + 0.3, z);
    brush.box(at, xyz(0.26, 0.1, 0.12), pip < health ? (isMe ? '#ffffff' : color) : '#39406b');
  }
}
