import { map } from 'rxjs';
import { createLoop, timerClock } from 'tickstream';
import { type Connector, predict, type PredictOptions } from 'tickstream/net';
import { expect, onTestFinished } from 'vitest';
import { record } from '../support/loops';
import { duel, type DuelInput, idle } from './duel';

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 5 });

/** A running loop on real timers, until the test ends. */
export function startRealLoop() {
  const loop = createLoop({ clock: timerClock(duel.hz), hz: duel.hz });
  onTestFinished(() => loop.dispose());
  loop.start();
  return loop;
}

/** A player of the duel over a real connection. */
export function joinDuel(server: Connector, options: Partial<PredictOptions> = {}) {
  const loop = startRealLoop();
  const match = predict(duel, { loop, server, ...options });
  const takeInput = (): DuelInput => player.input;
  const player = {
    match,
    input: idle,
    seats: record(match.seat$),
    snapshots: record(match.snapshot$),
    states: record(loop.tick$.pipe(map(takeInput), match.run)),
    /** Where the newest snapshot has each player. */
    seen: () => player.snapshots.values.at(-1)?.state.players.map(({ x }) => x),
  };
  return player;
}
