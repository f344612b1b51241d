// Importing Colyseus changes globals, so this file has a process of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@colyseus/sdk';
import { connectColyseus } from 'tickstream/colyseus';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { freePorts } from '../../../scripts/cluster/children.mjs';
import { eventually } from '../../net/real-time';
import { bundleServer } from '../../server/fixtures/bundle';
import { joinTally } from '../../server/tally-rig';
import { Scratch, usersEnvironment } from '../../support/scratch';

const hasRedis = spawnSync('redis-server', ['--version']).error === undefined;
const project = new Scratch();
const program = project.link('node_modules').path('server.mjs');
beforeAll(() => bundleServer(join(import.meta.dirname, 'restartable.fixture.ts'), program));
afterAll(() => project.remove());

/** Runs a program until the test ends, and resolves once it has printed `ready`. */
async function run(command: string, args: string[], ready: string, cwd: string, env = {}) {
  const child = spawn(command, args, { cwd, env: { ...usersEnvironment(), ...env } });
  const exit = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exit;
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await eventually(() => output).toContain(ready);
  return { exit, output: () => output, signal: (name: NodeJS.Signals) => (child.kill(name), exit) };
}

async function prepareMachine(saveInterval: number, withRedis = false) {
  const [port, redisPort] = await freePorts(2);
  const { dir } = Scratch.forTest();
  const env = { PORT: String(port), SAVE_INTERVAL: String(saveInterval), REDIS_URL: '' };
  if (withRedis) {
    const args = ['--port', String(redisPort), '--bind', '127.0.0.1', '--save', ''];
    await run('redis-server', args, 'Ready to accept', dir);
    env.REDIS_URL = `redis://127.0.0.1:${redisPort}`;
  }
  const client = new Client(`http://127.0.0.1:${port}`);
  return {
    dir,
    start: (own = {}) => run(process.execPath, [program], 'listening', dir, { ...env, ...own }),
    play: () =>
      joinTally(
        connectColyseus(client, () => client.joinOrCreate('tally', { map: 'cave' })),
      ).ready(),
    watch: (roomId: string) =>
      joinTally(
        connectColyseus(client, () => client.joinById(roomId)),
        { spectate: true },
      ).ready(),
    saves: () => readdirSync(dir).filter((name) => name !== '.new'),
  };
}

// Windows has none of these signals.
describe.skipIf(process.platform === 'win32')('a Colyseus process with a store', () => {
  it.each([
    ['SIGTERM', 600_000, false],
    ['SIGKILL', 100, hasRedis],
  ] as const)('carries a full room through %s', async (signal, saveInterval, withRedis) => {
    const { dir, start, play, watch, saves } = await prepareMachine(saveInterval, withRedis);
    const first = await start();
    const players = [await play(), await play()];
    await Promise.all([players[0]!.score(3), players[1]!.score(1)]);

    // The second save from now has begun after the last point.
    for (let i = 0; signal === 'SIGKILL' && i < 2; i++) {
      await eventually(saves).toHaveLength(1);
      const read = () => readFileSync(join(dir, saves()[0]!), 'utf8');
      const before = read();
      await eventually(read).not.toBe(before);
    }
    await first.signal(signal);
    const [roomId] = saves();

    await start();
    await Promise.all(players.map((player) => player.score(10)));
    for (const { seen, seats } of players) {
      await eventually(seen).toMatchObject({
        map: 'cave',
        players: [{ score: 13 }, { score: 11 }],
      });
      expect(seats.values.at(-1)!.lapses).toBe(0);
    }
    expect((await watch(roomId!)).scores()).toEqual([13, 11]);
    expect((await play()).scores()).toEqual([0, undefined]);
  });

  it('lets a match finish in a shutdown that drains, and forgets it', async () => {
    const { start, play, saves } = await prepareMachine(50);
    const server = await start({ DRAINS: 'yes' });
    const player = await play();
    await eventually(saves).toHaveLength(1);
    void server.signal('SIGTERM');
    await eventually(server.output).toContain('draining');
    await player.score(1);
    await player.score(1);
    player.match.dispose();
    expect([await server.exit, saves()]).toEqual([[0, null], []]);
  });
});
