import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { type Connector, host, predict, type RoomSettings } from 'tickstream/net';
import type { GameEvent, Simulation } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { onTestFinished } from 'vitest';
import { record } from '../../support/loops';
import { eventually, startRealLoop } from '../real-time';
import { watchSends } from '../room-rig';
import { type createDash, DASH_TICKS } from './dash';

/** A room of any game on a simulated network, which keeps every message that it sends to each client. */
export function startRoom<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  settings: RoomSettings = {},
) {
  const network = createNetwork({ seed: 1 });
  const loop = createLoop({ clock: network.clock(), hz: game.hz });
  const room = host(game, { loop, seed: 1, ...settings });
  const states = record(room.state$);
  loop.start();

  function join(
    conditions: Conditions = {},
    { fps = 60, game: own = game, token = null as string | null } = {},
  ) {
    const route = network.route(conditions);
    const loop = createLoop({ clock: network.clock(fps), hz: own.hz });
    const sent: Uint8Array[] = [];
    const server = route.to((far) =>
      room.accept(watchSends(far, (bytes) => sent.push(bytes.slice()))),
    );
    // With ticks to spare, a lost input is sent again in time, and so causes no correction.
    const match = predict(own, { loop, server, token, spareTicks: 5 });
    let pressed: Partial<Input> = {};
    const takeInput = () => {
      const input = { ...game.input.neutral, ...pressed };
      pressed = {};
      return input;
    };
    const states = record(loop.tick$.pipe(map(takeInput), match.run));
    const seats = record(match.seat$);
    const events = record(match.event$);
    const mispredictions = record(match.misprediction$);
    const snapshots = record(match.snapshot$);
    loop.start();
    return {
      route,
      loop,
      match,
      sent,
      states,
      events,
      mispredictions,
      snapshots,
      seat: () => seats.values.at(-1)!.seat,
      press: (input: Partial<Input>) => void (pressed = input),
      state: () => states.values.at(-1)!.current,
      /** Ends the page without a goodbye, and returns its token. */
      crash() {
        loop.stop();
        route.set({ partitioned: true });
        return seats.values.at(-1)!.token;
      },
    };
  }

  return {
    join,
    states,
    run: (duration: number) => network.run(duration),
    state: () => states.values.at(-1)!.current,
    stateAt: (tick: number) => states.values.find((each) => each.tick === tick)?.current,
  };
}

/** Dashes once over a real connection, and resolves when the server has the whole dash. */
export async function dashOver(server: Connector, game: ReturnType<typeof createDash>) {
  const loop = startRealLoop();
  const match = predict(game, { loop, server, token: null });
  onTestFinished(() => match.dispose());
  const snapshots = record(match.snapshot$);
  const takeInput = () => ({ dash: snapshots.values.at(-1)?.state.dashes[0] === 0, strike: false });
  const states = record(loop.tick$.pipe(map(takeInput), match.run));
  await eventually(() => snapshots.values.at(-1)?.state.x[0]).toBeCloseTo(DASH_TICKS);
  return states;
}
