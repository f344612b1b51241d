import { EMPTY, filter, map, Subject } from 'rxjs';
import { createLoop, type Loop } from 'tickstream';
import { type Peers, rollback, type RollbackOptions, type Transport } from 'tickstream/net';
import {
  createRunner,
  formatReplay,
  type GameEvent,
  parseReplay,
  type Replay,
} from 'tickstream/sim';
import type { GameTypes, Simulation } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import type { ReplayData } from '../../src/sim/replay/replay';
import { record } from '../support/loops';

/** A host on a simulated network, and a way to add guests. */
export function startPeers<
  State,
  Input,
  Event extends GameEvent,
  Types extends GameTypes = GameTypes,
>(
  game: Simulation<State, Input, Event, unknown, unknown, Types>,
  { hostFps = 60, ...shared }: Partial<RollbackOptions> & { hostFps?: number } = {},
) {
  type Options = Partial<RollbackOptions> & { fps?: number; game?: typeof game };
  const network = createNetwork({ seed: shared.seed ?? 1 });
  const guest$ = new Subject<Transport>();

  function start(peers: Peers, { fps = 60, game: own = game, ...options }: Options) {
    const clock = network.clock(fps).pipe(filter(() => !peer.isFrozen));
    const loop: Loop = options.loop ?? createLoop({ clock, hz: game.hz });
    const match = rollback(own, { loop, peers, seed: 1, record: true, ...shared, ...options });
    const peer = {
      loop,
      match,
      /** Whether the peer's frames have stopped. */
      isFrozen: false,
      /** Returns the peer's input in each of the loop's ticks. */
      play: (): Input => game.input.neutral,
      /** Gives that input in the next tick alone. */
      press(input: Input) {
        const { play } = peer;
        peer.play = () => ((peer.play = play), input);
      },
      statuses: record(match.status$),
      seats: record(match.seat$),
      events: record(match.event$),
      results: record(match.result$),
      desyncs: record(match.desync$),
      stats: record(match.stats$),
      /** The status and key of each report of that type. */
      told: (type: string) =>
        peer.events.values
          .filter(({ event }) => event.type === type)
          .map(({ status, event }) => `${status} ${event.key}`),
    };
    const states = record(
      loop.tick$.pipe(
        map(() => peer.play()),
        match.run,
      ),
    );
    const confirmed = record(game.save ? EMPTY : match.confirmed$);
    loop.start();
    return Object.assign(peer, { states, confirmed, now: () => peer.stats.values.at(-1)! });
  }

  return {
    network,
    accept: (far: Transport) => guest$.next(far),
    host: start({ guest$ }, { fps: hostFps }),
    run: (duration: number) => network.run(duration),
    join: (conditions: Conditions = {}, options: Options = {}) => {
      const route = network.route(conditions);
      return Object.assign(start({ host: route.to((far) => guest$.next(far)) }, options), {
        route,
      });
    },
  };
}

/** The state after each tick of an offline run of a replay's inputs, by way of its file. */
export function runOffline<State, Input, Event extends GameEvent>(
  game: Simulation<State, Input, Event>,
  replay: Replay,
) {
  const { stretches, seed } = parseReplay(game, formatReplay(replay)) as ReplayData;
  const runner = createRunner(game, { seed });
  const states = [runner.state];
  const events: Event[] = [];
  for (const { ticks, input } of stretches) {
    for (let i = 0; i < ticks; i++) {
      events.push(...runner.step(input.map((seat) => seat && game.input.unpack(seat.bytes))));
      states.push(runner.state);
    }
  }
  return { states, events };
}
