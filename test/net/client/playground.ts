import { cos, rotationAround, sin } from 'tickstream/math';
import { defineSimulation, type Entity, field, inputLayout } from 'tickstream/sim';

export interface PlaygroundOptions {
  /** The kinds of entity that ask to be predicted. */
  readonly predicted?: readonly ('lift' | 'ball' | 'coin' | 'player')[];
  /** Whether a player on the lift names it as its parent. */
  readonly hasParents?: boolean;
  /** The lift's turn, in radians a second. */
  readonly turnRate?: number;
  readonly revealsInput?: boolean;
  /** How far along x a player sees the others. Without it the game has no view. */
  readonly sight?: number;
}

export const HZ = 60;
/** In units a second. */
export const LIFT_SPEED = 2.5;
export const BALL_SPEED = 5;
export const WALK_SPEED = 5;
export const COIN_X = 10;
const UP = { x: 0, y: 1, z: 0 };

interface Player {
  seat: number;
  x: number;
  y: number;
  z: number;
  isRiding: boolean;
  teleports: number;
}

const input = inputLayout({
  walk: field.direction(),
  /** While it is held, the lift carries the player. */
  ride: field.held(),
  /** Jerks the lift up by a unit, and round by half a radian. Other clients are never told of it beforehand. */
  jerk: field.pressed(),
  respawn: field.pressed(),
  /** Casts a ray along z, through the point (aimX, aimY), in thousandths of a unit. */
  fire: field.pressed(),
  aimX: field.int(-100_000, 100_000),
  aimY: field.int(-100_000, 100_000),
});

/** A lift that rises, a ball that rolls along x, and a coin. */
export function playground(options: PlaygroundOptions = {}) {
  const { predicted = [], hasParents, turnRate = 0, revealsInput, sight } = options;
  const create = () => ({
    players: [] as Player[],
    liftY: 0,
    angle: 0,
    ballX: 0,
    hasCoin: true,
    hits: 0,
  });
  type State = ReturnType<typeof create>;
  const view = (state: State, seat: number): State => {
    const own = state.players.find((player) => player.seat === seat)!;
    return { ...state, players: state.players.filter(({ x }) => Math.abs(x - own.x) < sight!) };
  };

  return defineSimulation({
    id: 'playground',
    version: 1,
    hz: HZ,
    seats: 3,
    input,
    create,
    step(state, seats, { tick, raycast, emit }) {
      const jerk = seats.some(({ input }) => input.jerk) ? 1 : 0;
      const [rise, turn] = [LIFT_SPEED / HZ + jerk, turnRate / HZ + jerk / 2];
      state.liftY += rise;
      state.angle += turn;
      state.ballX += BALL_SPEED / HZ;
      seats.forEach(({ status }, seat) => {
        if (status !== 'joined') return;
        state.players.push({ seat, x: 2, y: 0, z: 0, isRiding: false, teleports: 0 });
      });
      for (const player of state.players) {
        const { seat, x, z } = player;
        const { walk, ride, respawn, fire, aimX, aimY } = seats[seat]!.input;
        // A player whose input is not known stays on the lift, until they walk.
        player.isRiding = ride || (player.isRiding && !walk.x && !walk.y);
        if (player.isRiding) {
          player.y += rise;
          [player.x, player.z] = [x * cos(turn) + z * sin(turn), z * cos(turn) - x * sin(turn)];
        }
        player.x += (walk.x * WALK_SPEED) / HZ;
        if (respawn) Object.assign(player, { y: 0, isRiding: false, teleports: tick });
        if (player.x >= COIN_X) state.hasCoin = false;
        if (!fire) continue;
        const origin = { x: aimX / 1000, y: aimY / 1000, z: -50 };
        const hit = raycast({ seat, origin, direction: { x: 0, y: 0, z: 1 } });
        if (hit) state.hits++;
        emit({ type: 'shot', key: tick, owner: seat, hit: hit?.entity.id ?? null });
      }
      return state;
    },
    ...(sight !== undefined && { view }),
    ...(revealsInput && {
      revealInput: ({ walk, aimY }: typeof input.neutral) => ({ walk, aimY }),
    }),
    entities: ({ players, liftY, angle, ballX, hasCoin }): Entity[] => [
      ...players.map(({ seat, x, y, z, isRiding, teleports }) => ({
        id: seat,
        owner: seat,
        predicted: predicted.includes('player'),
        parent: hasParents && isRiding ? 'lift' : undefined,
        teleports,
        pose: { position: { x, y, z } },
        shape: { radius: 0.005 },
      })),
      {
        id: 'lift',
        predicted: predicted.includes('lift'),
        pose: { position: { x: 0, y: liftY, z: 0 }, rotation: rotationAround(UP, angle) },
      },
      {
        id: 'ball',
        predicted: predicted.includes('ball'),
        pose: { position: { x: ballX, y: -5, z: 0 } },
        shape: { radius: 0.005 },
      },
      ...(hasCoin ? [{ id: 'coin', predicted: predicted.includes('coin'), pose: COIN_POSE }] : []),
    ],
  });
}

const COIN_POSE = { position: { x: COIN_X, y: 0, z: 0 } };
