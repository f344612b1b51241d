import assert from 'node:assert/strict';
import { map, NEVER } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, NetError, predict } from 'tickstream/net';
import { defineSimulation, field, inputLayout, SaveError, simulate } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { checksumOfSave } from '../../src/sim/saves/format';
import { record } from '../support/loops';
import {
  anyTampering,
  forge,
  outcomeOf,
  pick,
  type Properties,
  tamper,
  type Tampering,
} from './forgery';
import type { Wiretap } from './scenes';

const untouched: Tampering = (bytes) => [bytes];

/** Its rules take any state that a snapshot gives them, so every error is the library's. */
const counter = defineSimulation({
  id: 'counter',
  version: 1,
  hz: 60,
  seats: 2,
  input: inputLayout({ push: field.held() }),
  commands: { add: () => null },
  create: () => ({ count: 0 }),
  step: (state, _, { commands, isAuthority }) =>
    isAuthority ? { count: state.count + commands.length } : state,
  spectatorView: (state) => state,
  revealInput: (input) => input,
  entities: () => [{ id: 0, owner: 0, predicted: true, pose: { position: { x: 0, y: 0, z: 0 } } }],
});

const synced: typeof counter = {
  ...counter,
  save: (state) => ({ ...state }),
  load: (saved) => ({ ...(saved as { count: number }) }),
  sync: { write: ({ count }) => [count], read: (sent) => ({ count: (sent as [number])[0] }) },
};

/** A room with one tapped client, who sends commands or follows seats, until the match ends. */
function visit(
  game: typeof counter,
  spectate: boolean,
  { up = untouched, down = untouched }: Wiretap,
) {
  const network = createNetwork({ seed: 1 });
  const [server, loop] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: game.hz }));
  const room = host(game, {
    loop: server!,
    seed: 1,
    settings: 'pit',
    spectators: 1,
    spectatorDelay: 100,
  });
  const connector = network.route({ latency: 10 }).to((far) => room.accept(tamper(far, up)));
  const tapped = connector.pipe(map((near) => tamper(near, down)));
  const match = predict(game, { loop: loop!, server: tapped, spectate, token: null });
  const [truth, drawn] = [record(room.state$), record(match.entities$)];
  record(NEVER.pipe(match.run));
  server!.start();
  loop!.start();
  for (let round = 0; round < 6; round++) {
    room.send('add', null);
    if (spectate) match.follow(round % game.seats);
    else match.send('add', null);
    network.run(200);
  }
  room.end('over');
  network.run(100);

  assert.ifError(truth.error);
  assert.ok(truth.values.at(-1)!.current.count >= 6);
  if (drawn.error !== undefined && !(drawn.error instanceof NetError)) throw drawn.error;
  return drawn.error ? 'ended' : 'went on';
}

/** A room's spectators, the clients of a game with `sync`, and a local save that has settings. */
export function viewers(): Properties {
  const open = () => {
    const loop = createLoop({ hz: counter.hz });
    return { loop, match: simulate(counter, { loop, settings: { map: 'pit' }, record: true }) };
  };
  const whole = JSON.parse(open().match.save()) as Record<string, unknown>;
  const noBigInts = (_: string, value: unknown) => (typeof value === 'bigint' ? 0 : value);
  const each = (check: Properties[string]['check']) => ({ cases: 20, check });

  return {
    "a room's spectator": each((random) =>
      visit(pick(random, [counter, synced]), true, { down: anyTampering(random) }),
    ),
    'the room of a spectator': each((random) => visit(counter, true, { up: anyTampering(random) })),
    'a client that sends commands and reads sync data': each((random) =>
      visit(synced, false, { down: anyTampering(random) }),
    ),
    'a save of format 2': {
      cases: 200,
      check(random) {
        assert.equal(whole.format, 2);
        const json = (value: unknown) => JSON.stringify(value, noBigInts);
        const settings = json(forge(random, JSON.parse(whole.settings as string)));
        const forged = random.int(0, 1) ? { ...whole, settings } : forge(random, whole);
        const fields = JSON.parse(json(forged)) as typeof whole;
        // A forger can give the checksum too.
        outcomeOf(() => (fields.checksum = checksumOfSave(fields)), Error);
        const { loop, match } = open();
        try {
          return outcomeOf(() => match.load(json(fields)), SaveError);
        } finally {
          loop.dispose();
        }
      },
    },
  };
}
