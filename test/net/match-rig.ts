import { map } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict, type RoomSettings } from 'tickstream/net';
import type { Entity, Simulation } from 'tickstream/sim';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { record } from '../support/loops';
import { watchSends } from './room-rig';

/** A link with a round trip of 150 ms. */
export const LINK: Conditions = { latency: 75, reliable: true };

/** A room of any game on a simulated network, whose clients keep every frame that they draw. */
export function startMatch<State, Input>(
  game: Simulation<State, Input>,
  settings: RoomSettings & { restore?: string } = {},
) {
  const network = createNetwork({ seed: 1 });
  const loop = createLoop({ clock: network.clock(), hz: game.hz });
  const room = host(game, { loop, seed: 1, ...settings });
  const [states, events] = [record(room.state$), record(room.event$)];
  loop.start();

  function join({ fps = 60, link = LINK, spectate = false } = {}) {
    const loop = createLoop({ clock: network.clock(fps), hz: game.hz });
    /** Every message that the room has sent to this client. */
    const received: Uint8Array[] = [];
    const route = network.route(link);
    const server = route.to((far) => room.accept(watchSends(far, (bytes) => received.push(bytes))));
    const match = predict(game, { loop, server, spectate });
    const frames: (readonly Entity[])[] = [];
    const player = {
      loop,
      route,
      match,
      received,
      frames,
      /** Gives each tick's input, apart from its neutral fields. */
      control: (): Partial<Input> => ({}),
      drawn: (id: Entity['id']) => find(frames.at(-1) ?? [], id),
    };
    const input$ = loop.tick$.pipe(map(() => ({ ...game.input.neutral, ...player.control() })));
    const states = record(input$.pipe(match.run));
    match.entities$.subscribe({ next: (drawn) => frames.push(drawn), error: () => {} });
    loop.start();
    return Object.assign(player, { states, state: () => states.values.at(-1)!.current });
  }

  return {
    room,
    join,
    states,
    events,
    run: (duration: number) => network.run(duration),
    state: () => states.values.at(-1)!.current,
  };
}

export function find(entities: readonly Entity[], id: Entity['id']): Entity | undefined {
  return entities.find((entity) => entity.id === id);
}

export function distance({ pose: a }: Pick<Entity, 'pose'>, { pose: b }: Pick<Entity, 'pose'>) {
  const [from, to] = [a.position, b.position];
  return Math.hypot(from.x - to.x, from.y - to.y, from.z - to.z);
}
