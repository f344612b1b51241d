import * as rxjs from 'rxjs';
import * as core from 'tickstream';
import * as net from 'tickstream/net';
import { type RoomServer, serveRooms } from 'tickstream/server';
import * as sim from 'tickstream/sim';
import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../../net/real-time';
import { collectUncaught } from '../../support/uncaught';
import { runFileOf, sourcesOf } from '../page-files';
import { dial } from '../server-rig';

const run = runFileOf.bind(null, sourcesOf('going-online.md'));

const rules = await run('rules.ts', { 'tickstream/sim': sim });

/** The page's server, moved to a free port, and a way to open its page. */
async function startServer() {
  let rooms: RoomServer<unknown>;
  let statedPort: number | undefined;
  const log: string[] = [];
  const onFreePort = async (...[game, options]: Parameters<typeof serveRooms>) => {
    statedPort = options.port;
    rooms = await serveRooms(game, { ...options, port: 0 });
    onTestFinished(() => rooms.close());
    return rooms;
  };
  await run(
    'server.ts',
    { './rules': rules, 'tickstream/server': { serveRooms: onFreePort } },
    { console: { log: rxjs.noop, warn: (line: string) => log.push(line) } },
  );

  function connectWebSocket(url: string) {
    const { port, pathname } = new URL(url);
    expect(Number(port)).toBe(statedPort);
    return dial(new URL(pathname, rooms.url).href);
  }
  return {
    log,
    close: (reason: string) => rooms.close(reason),
    open: () => openTab(connectWebSocket),
  };
}

/** Runs main.ts with keys and a canvas of the test's. */
async function openTab(connect: (url: string) => net.Connector) {
  const keys = new rxjs.Subject<core.ControlEvent>();
  const closed = new rxjs.Subject<void>();
  const transports: net.Transport[] = [];
  const paragraph = { textContent: '' };
  let squares: number[] = [];
  const context = { reset: () => (squares = []), fillRect: (x: number) => squares.push(x) };
  const elements: Record<string, object> = { p: paragraph, canvas: { getContext: () => context } };

  // As a browser leaves a page: its frames stop and its sockets close, but nothing is disposed.
  function leave() {
    closed.next();
    for (const transport of transports) transport.close();
  }
  onTestFinished(leave);

  await run(
    'main.ts',
    {
      './rules': rules,
      rxjs,
      tickstream: {
        ...core,
        createLoop(options: core.LoopOptions) {
          const loop = core.createLoop(options);
          closed.subscribe(() => loop.stop());
          return loop;
        },
        createActions: (loop: core.Loop, bindings: { move: core.StickBinding }) =>
          core.createActions(loop, bindings, { input: keys }),
      },
      'tickstream/net': {
        ...net,
        connectWebSocket: (url: string) => connect(url).pipe(rxjs.tap((t) => transports.push(t))),
      },
    },
    {
      document: { querySelector: (name: string) => elements[name] },
    },
  );
  return {
    text: () => paragraph.textContent,
    /** The x of each square on the canvas. */
    squares: () => [...squares].sort((a, b) => a - b),
    hold: (control: string) => keys.next({ control, value: 1, timeStamp: performance.now() }),
  };
}

describe('the game in going-online.md', () => {
  it('is played in two tabs', async () => {
    const { open, log } = await startServer();
    const [first, second] = [await open(), await open()];
    await eventually(() => [first.squares(), second.squares()].flat()).toEqual([20, 60, 20, 60]);
    expect([first.text(), log]).toEqual(['playing', []]);

    first.hold('KeyD');
    await eventually(() => second.squares()[1]).toBeGreaterThan(70);
  });

  it('shows an error once, and plays again after the server has restarted', async () => {
    const uncaught = collectUncaught();
    const server = await startServer();
    const before = await server.open();
    await eventually(before.squares).toEqual([20]);
    await server.close('back soon');
    await eventually(before.text).toBe('predict: back soon');
    expect(await uncaught()).toEqual([]);

    const after = await (await startServer()).open();
    await eventually(after.squares).toEqual([20]);
  });

  it('takes away the square of a player who has left', () => {
    const { game } = rules as { game: sim.Simulation<unknown, unknown> };
    const runner = sim.createRunner(game, { seed: 1 });
    const ownersAfter = (...inputs: unknown[]) => {
      runner.step(inputs);
      return game.entities!(runner.state).map(({ owner }) => owner);
    };
    const { neutral } = game.input;
    expect([ownersAfter(neutral, neutral), ownersAfter(undefined, neutral)]).toEqual([[0, 1], [1]]);
  });
});
