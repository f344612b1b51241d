import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict, type RoomSettings } from 'tickstream/net';
import {
  defineSimulation,
  type Entity,
  field,
  inputLayout,
  type Replication,
  type Simulation,
} from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { record } from '../../support/loops';
import { watchSends } from '../room-rig';

export const input = inputLayout({ run: field.held() });
export const basics = { id: 'meadow', version: 1, hz: 60, seats: 2, input };

export interface Animal {
  id: number;
  seat?: number;
  at: { x: number; y: number };
  pouch?: string;
  plan?: string;
  tags?: { name: string; weight: number; code?: string }[];
}

export interface Meadow {
  tick: number;
  animals: Animal[];
}

export const RULES = {
  animals: {
    owner: 'seat',
    position: 'at',
    viewer: true,
    visibleTo: { within: 10, margin: 2 },
    fields: { at: 0.01, pouch: 'owner', plan: 'never', tags: { weight: 0.5, code: 'never' } },
  },
} satisfies Replication<Meadow>;

export const toEntity = ({ id, seat, at }: Animal): Entity => ({
  id,
  owner: seat,
  pose: { position: { ...at, z: 0 } },
});

/** A game whose animals are a function of the tick, so that a test knows the truth of any tick. */
export const meadow = (
  animalsAt: (tick: number) => Animal[],
  replicate: Replication<Meadow> = RULES,
) =>
  defineSimulation({
    ...basics,
    create: (): Meadow => ({ tick: 0, animals: animalsAt(0) }),
    replicate,
    step: (state, _, { tick, isAuthority }) =>
      isAuthority ? { tick, animals: animalsAt(tick) } : state,
    entities: ({ animals }) => animals.map(toEntity),
  });

interface JoinOptions {
  fps?: number;
  spectate?: boolean;
  token?: string;
}

/** A room on a simulated network, and a way to join it. */
export function open<State>(game: Simulation<State, { run: boolean }>, settings?: RoomSettings) {
  const network = createNetwork({ seed: 3 });
  const serverLoop = createLoop({ clock: network.clock(), hz: 60 });
  let room = host(game, { loop: serverLoop, seed: 1, ...settings });
  serverLoop.start();

  function join(
    conditions: Conditions = {},
    { fps = 60, spectate = false, token }: JoinOptions = {},
  ) {
    const route = network.route({ latency: 20, ...conditions });
    const loop = createLoop({ clock: network.clock(fps), hz: 60 });
    const received: Uint8Array[] = [];
    const server = route.to((far) => room.accept(watchSends(far, (bytes) => received.push(bytes))));
    const match = predict(game, { loop, server, spectate, token });
    const client = {
      route,
      match,
      received,
      snapshots: record(match.snapshot$).values,
      drawn: record(match.entities$).values,
      mispredictions: record(match.misprediction$).values,
      states: record(
        loop.tick$.pipe(
          map(() => ({ run: true })),
          match.run,
        ),
      ),
    };
    loop.start();
    return client;
  }

  return {
    join,
    serverLoop,
    roomTick: () => serverLoop.tickIndex + 1,
    end: () => room.end(null),
    run: (duration: number) => network.run(duration),
    restart: () => (room = host(game, { loop: serverLoop, ...settings, restore: room.suspend() })),
  };
}
