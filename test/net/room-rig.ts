import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import {
  host,
  predict,
  type PredictOptions,
  type RoomSettings,
  type Transport,
} from 'tickstream/net';
import type { Entity } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { record } from '../support/loops';
import { duel, type DuelInput, idle } from './duel';

export const right = { ...idle, move: { x: 1, y: 0 } };

/** The same transport, which shows `watch` each message that it sends. */
export function watchSends(transport: Transport, watch: (bytes: Uint8Array) => void): Transport {
  return {
    message$: transport.message$,
    reliable: transport.reliable,
    address: transport.address,
    get buffered() {
      return transport.buffered ?? 0;
    },
    now: () => transport.now!(),
    close: () => transport.close(),
    send(bytes) {
      watch(bytes);
      transport.send(bytes);
    },
  };
}

/** A room of the duel on a simulated network, and ways to join it. */
export function startRoom({
  game = duel,
  seed = 1,
  ...settings
}: RoomSettings & { game?: typeof duel } = {}) {
  const network = createNetwork({ seed });
  const loop = createLoop({ clock: network.clock(), hz: game.hz });
  const room = host(game, { loop, seed, ...settings });
  const states = record(room.state$);
  const stats = record(room.stats$);
  loop.start();

  function join(
    conditions: Conditions = {},
    {
      fps = 60,
      game: own = game,
      ...options
    }: Partial<PredictOptions> & { fps?: number; game?: typeof duel } = {},
  ) {
    const route = network.route(conditions);
    const loop = createLoop({ clock: network.clock(fps), hz: own.hz });
    const match = predict(own, { loop, server: route.to((far) => room.accept(far)), ...options });
    const player = {
      route,
      loop,
      match,
      /** What it holds from now on. A press, or a shove, counts once. */
      input: idle as DuelInput,
      /** A seat to fire at in the next tick, where it was last drawn, unless that was extrapolated. */
      target: undefined as number | undefined,
      shots: 0,
      drawn: [] as readonly Entity[],
      statuses: record(match.status$),
      seats: record(match.seat$),
      events: record(match.event$),
      snapshots: record(match.snapshot$),
      mispredictions: record(match.misprediction$),
      stats: record(match.stats$),
      drawnX: (seat: number) => player.drawn.find(({ id }) => id === seat)?.pose.position.x,
      /** The status and key of each report of that type. */
      told: (type: string) =>
        player.events.values
          .filter(({ event }) => event.type === type)
          .map(({ status, event }) => `${status} ${event.key}`),
    };
    const takeInput = () => {
      const { input, target } = player;
      player.target = undefined;
      const aim = target === undefined ? undefined : aimAt(target);
      player.input = { ...input, fire: false, shove: 0 };
      return aim === undefined ? input : { ...input, aim, fire: true };
    };
    const aimAt = (target: number) => {
      if (match.extrapolating) return undefined;
      const { seat } = player.seats.values[0]!;
      const from = state().players.find((each) => each.seat === seat)!;
      const to = player.drawn.find(({ id }) => id === target)!.pose.position;
      player.shots++;
      return Math.atan2(to.x - from.x, to.z - from.z);
    };
    const state = (): ReturnType<typeof duel.create> => states.values.at(-1)!.current;
    const states = record(loop.tick$.pipe(map(takeInput), match.run));
    match.entities$.subscribe({ next: (drawn) => (player.drawn = drawn), error: () => {} });
    loop.start();
    return Object.assign(player, { states, state });
  }

  return {
    network,
    loop,
    room,
    join,
    states,
    stats,
    run: (duration: number) => network.run(duration),
    state: () => states.values.at(-1)!.current,
    /** A seat's player on the server. */
    player: (seat: number) =>
      states.values.at(-1)!.current.players.find((each) => each.seat === seat),
  };
}
