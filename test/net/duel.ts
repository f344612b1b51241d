import { axisAngle } from 'tickstream/math';
import { type Context, defineSimulation, field, type GameEvent, inputLayout } from 'tickstream/sim';

const input = inputLayout({
  move: field.direction(),
  aim: field.angle(),
  fire: field.pressed(),
  /** Shoves every other player by so many tenths of a unit, and turns them by as many degrees. */
  shove: field.int(0, 100),
});
export type DuelInput = typeof input.neutral;
export const idle = input.neutral;
export const SPEED = 0.125;

interface Player {
  seat: number;
  x: number;
  z: number;
  turn: number;
  shots: number;
  hits: number;
  /** Only its own seat is told. */
  secret?: number;
}
export type DuelEvent = GameEvent & { type: 'shot' | 'hit' | 'dealt' };

/** Seats stand 10 apart along z, and shoot at slim, turned boxes. It uses `Math.sin` freely. */
export const duel = defineSimulation({
  id: 'duel',
  version: 1,
  hz: 60,
  seats: 3,
  input,
  create: () => ({ players: [] as Player[], joins: 0 }),
  step(state, seats, { emit, raycast, random }: Context<DuelEvent>) {
    seats.forEach(({ status }, seat) => {
      if (status === 'left') state.players = state.players.filter((each) => each.seat !== seat);
      if (status !== 'joined') return;
      const secret = random.uint32();
      state.players.push({ seat, x: 0, z: 10 * seat, turn: 0.5, shots: 0, hits: 0, secret });
      emit({ type: 'dealt', key: ++state.joins, audience: [seat] });
    });

    for (const player of state.players) {
      const { seat, x, z } = player;
      const { move, aim, fire, shove } = seats[seat]!.input;
      player.x += SPEED * move.x;
      for (const other of state.players.filter((each) => each !== player)) {
        other.x += shove / 10;
        other.turn += (shove * Math.PI) / 180;
      }
      if (!fire) continue;
      const key = `${seat}/${++player.shots}`;
      emit({ type: 'shot', key, owner: seat });
      const direction = { x: Math.sin(aim), y: 0, z: Math.cos(aim) };
      if (!raycast({ origin: { x, y: 0, z }, direction, seat })) continue;
      player.hits++;
      emit({ type: 'hit', key, owner: seat });
    }
    return state;
  },
  view: (state, seat) => ({
    ...state,
    players: state.players.map(({ secret, ...seen }): Player =>
      seen.seat === seat ? { ...seen, secret } : seen,
    ),
  }),
  entities: ({ players }) =>
    players.map(({ seat, x, z, turn }) => ({
      id: seat,
      owner: seat,
      pose: { position: { x, y: 0, z }, rotation: axisAngle({ x: 0, y: 1, z: 0 }, turn) },
      shape: { size: { x: 0.05, y: 1, z: 0.05 } },
    })),
});
