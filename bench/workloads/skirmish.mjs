import { axisAngle } from 'tickstream/math';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';

const UP = { x: 0, y: 1, z: 0 };
const BODY = { radius: 0.6 };
const SPEED = 0.1;
const WALL = 8;

const input = inputLayout({ move: field.direction(), aim: field.angle(), fire: field.pressed() });
const within = (place) => Math.min(Math.max(place, -WALL), WALL);

/** Eight players run about a yard, and shoot at each other with lag compensation. */
export const skirmish = defineSimulation({
  id: 'skirmish',
  version: 1,
  hz: 60,
  seats: 8,
  input,
  create: () => ({ players: [] }),
  step(state, seats, { emit, random, raycast }) {
    const spawn = () => ({ x: random.int(-WALL, WALL), z: random.int(-WALL, WALL), health: 100 });
    seats.forEach(({ status }, id) => {
      if (status === 'joined') state.players.push({ id, ...spawn(), aim: 0, shots: 0, score: 0 });
      if (status === 'left') state.players = state.players.filter((player) => player.id !== id);
    });

    for (const player of state.players) {
      const { id } = player;
      const { move, aim, fire } = seats[id].input;
      player.x = within(player.x + SPEED * move.x);
      player.z = within(player.z + SPEED * move.y);
      player.aim = aim;
      if (!fire) continue;

      const key = `${id}/${++player.shots}`;
      emit({ type: 'shot', key, owner: id });
      const origin = { x: player.x, y: 0, z: player.z };
      const direction = { x: Math.sin(aim), y: 0, z: Math.cos(aim) };
      const hit = raycast({ origin, direction, seat: id });
      const victim = hit && state.players.find((other) => other.id === hit.entity.id);
      if (!victim) continue;
      emit({ type: 'hit', key, owner: id });
      if ((victim.health -= 25) > 0) continue;
      Object.assign(victim, spawn());
      player.score++;
    }
    return state;
  },
  entities: ({ players }) =>
    players.map(({ id, x, z, aim }) => ({
      id,
      owner: id,
      pose: { position: { x, y: 0, z }, rotation: axisAngle(UP, aim) },
      shape: BODY,
    })),
});

/** A room's default, in snapshots a second. */
export const SNAPSHOT_RATE = 20;
/** A shot every so many ticks: two a second. */
export const RELOAD = 30;
/** A player's inputs come round again after so many ticks. */
export const LAP = 8 * RELOAD;

/** Runs in a circle, turns the other way, and fires. No two ticks in a row are alike. */
export function inputAt(tick) {
  const angle = (2 * Math.PI * (tick % LAP)) / LAP;
  const move = { x: Math.cos(angle), y: Math.sin(angle) };
  return { move, aim: -3 * angle, fire: tick % RELOAD === 0 };
}
