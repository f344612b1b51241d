import { scan } from 'rxjs';
import { hold, withEvents, type Held } from 'tickstream';
import type { Arena } from './arena';
import type { Player } from './entities';
import { ORIGIN, scale, steer } from './plane';

export const START: Player = { at: ORIGIN, velocity: ORIGIN, radius: 0.45, lives: 3, shield: 0 };
/** Firing costs speed, so the player has to choose between fighting and running. */
const SPEED = { running: 10, firing: 6 };
const GRIP = 9;
const SHIELD = 1.5;

/** The ship: it flies where the stick points, and loses a life for each 'hurt'. */
export function createPlayer({ world, bus, actions }: Arena): Held<Player> {
  const player$ = world.ticks({ name: 'player' }).pipe(
    withEvents(bus.on('hurt')),
    scan((player, [{ deltaSeconds }, hurts]) => {
      const { move, fire } = actions.current;
      const lives = player.lives - hurts.length;
      const speed = lives === 0 ? 0 : fire.held ? SPEED.firing : SPEED.running;
      const shield = hurts.length > 0 ? SHIELD : Math.max(0, player.shield - deltaSeconds);
      return steer({ ...player, lives, shield }, scale(move, speed), GRIP, deltaSeconds);
    }, START),
  );
  return hold(player$, START);
}
