import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, type HostOptions, predict, type PredictOptions } from 'tickstream/net';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { record } from '../../support/loops';
import { watchSends } from '../room-rig';
import { market } from './fixtures/market';

type Types = NonNullable<typeof market.types>;
type RoomOptions = Partial<HostOptions<Types>>;
type Profile = Types['givenProfile'];

export const PASSWORD = 'open-sesame';
export const LINKS = {
  reliable: { reliable: true, latency: 40, jitter: 10, loss: 0.02 },
  unreliable: { latency: 40, jitter: 20, loss: 0.15, duplication: 0.05, reordering: 0.1 },
} satisfies Record<string, Conditions>;

/** A room of the market on a simulated network. `restart` puts another room at its address. */
export function openMarket(options: RoomOptions = {}, game = market) {
  const network = createNetwork({ seed: 3 });
  const routes: { cut(): void }[] = [];

  function open(own: RoomOptions) {
    const loop = createLoop({ clock: network.clock(), hz: game.hz });
    const settings = { coins: 2, password: PASSWORD };
    const room = host(game, { loop, seed: 1, settings, ...options, ...own });
    const [states, events, stats] = [record(room.state$), record(room.event$), record(room.stats$)];
    loop.start();
    return { room, loop, events, stats, state: () => states.values.at(-1)!.current };
  }

  function join(
    conditions: Conditions = { latency: 40 },
    {
      fps = 60,
      user,
      given,
      ...own
    }: Partial<PredictOptions<Types>> & { fps?: number; user?: string; given?: Profile } = {},
  ) {
    const route = network.route(conditions);
    routes.push(route);
    const loop = createLoop({ clock: network.clock(fps), hz: game.hz });
    const received: Uint8Array[] = [];
    const server = route.to((far) =>
      rig.room.accept(
        watchSends(far, (bytes) => received.push(bytes)),
        user,
        given,
      ),
    );
    const match = predict(game, { loop, server, token: null, ...own });
    const client = {
      route,
      loop,
      match,
      move: 0,
      events: record(match.event$),
      seats: record(match.seat$),
      results: record(match.result$),
      snapshots: record(match.snapshot$),
      drawn: record(match.entities$),
      /** Every byte that the room has sent this client, as text. */
      bytes: () => Buffer.concat(received).toString('latin1'),
      state: () => states.values.at(-1)!.current,
      /** The keys of the confirmed events that still stand, in order. */
      tally() {
        const keys: unknown[] = [];
        for (const { status, event, wasConfirmed } of client.events.values) {
          if (status === 'confirmed') keys.push(event.key);
          else if (wasConfirmed) keys.splice(keys.lastIndexOf(event.key), 1);
        }
        return keys;
      },
    };
    const input = () => ({ move: { x: client.move, y: 0 } });
    const states = record(loop.tick$.pipe(map(input), match.run));
    loop.start();
    return Object.assign(client, { states });
  }

  const rig = {
    ...open({}),
    join,
    run: (duration: number) => network.run(duration),
    /** Stops the room without a word to its clients, as a killed process does. */
    crash() {
      for (const route of routes) route.cut();
      rig.room.suspend();
    },
    restart: (restore: string) => void Object.assign(rig, open({ restore })),
  };
  return rig;
}
