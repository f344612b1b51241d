// Importing Colyseus changes globals, so this file has a process of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, type Room } from '@colyseus/sdk';
import { map } from 'rxjs';
import { connectColyseus } from 'tickstream/colyseus';
import { predict } from 'tickstream/net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { arena } from '../../../demos/arena/rules/arena';
import { root } from '../../../scripts/project.mjs';
import { eventually, startRealLoop } from '../../net/real-time';
import { isBrowserRequired as isUnderCi } from '../../support/find-browser';
import { record } from '../../support/loops';
import { Scratch, usersEnvironment } from '../../support/scratch';

const isSkipped = !isUnderCi() && spawnSync('redis-server', ['--version']).error !== undefined;
if (isSkipped) console.warn('No redis-server found, so the cluster is not tested: install it.');

/** For the two long waits: three processes start, and a client tries for 15 s to reconnect. */
const patiently = <T>(read: () => T) => expect.poll(read, { timeout: 60_000 });

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Runs the script of `npm run cluster` in a group of its own, as a terminal would. */
function run(args: string[], env = {}) {
  const child = spawn(process.execPath, [join(root, 'scripts/cluster.mjs'), ...args], {
    detached: true,
    env: { ...usersEnvironment(), ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const exit = once(child, 'close').then(([code]) => code as number);
  const pressCtrlC = () => (isRunning(-child.pid!) && process.kill(-child.pid!, 'SIGINT'), exit);
  // The script kills a child that does not end when it is asked to.
  onTestFinished(async () => {
    await pressCtrlC();
  });
  return { exit, pressCtrlC, output: () => output };
}

function play(url: string, ask: (client: Client) => Promise<Room>) {
  const client = new Client(url);
  const loop = startRealLoop();
  const rooms: Room[] = [];
  const server = connectColyseus(client, () =>
    ask(client).then((room) => (rooms.push(room), room)),
  );
  const match = predict(arena, { loop, server });
  const snapshots = record(match.snapshot$);
  const input$ = loop.tick$.pipe(map(() => arena.input.neutral));
  return {
    states: record(input$.pipe(match.run)),
    statuses: record(match.status$),
    seats: record(match.seat$),
    cut: () => rooms[0]!.connection.close(),
    roomId: () => rooms[0]!.roomId,
    /** The process that has its room. */
    home: () => `http://${new URL(rooms[0]!.connection.url!).host}`,
    tick: () => snapshots.values.at(-1)?.tick ?? 0,
    humans: () => snapshots.values.at(-1)?.state.players.filter(({ isBot }) => !isBot).length,
  };
}

describe('npm run cluster', () => {
  it.skipIf(isSkipped)('shares rooms between two processes, and outlives one', async () => {
    const log = Scratch.forTest().path('sockets');
    const watcher = new URL('watch-sockets.fixture.mjs', import.meta.url);
    const cluster = run([], { NODE_OPTIONS: `--import=${watcher.href}`, SOCKET_LOG: log });
    await patiently(cluster.output).toMatch(/Ctrl\+C|npm run cluster:/);
    const started = [...cluster.output().matchAll(/at (\S+) \(pid (\d+)\)/g)];
    const pids = new Map(started.map(([, url, pid]) => [url!, Number(pid)]));
    expect(pids.size, cluster.output()).toBe(3);
    const [, first, second] = [...pids.keys()] as [string, string, string];

    // Two players enter through different processes, and meet.
    const ann = play(first, (client) => client.joinOrCreate('arena'));
    await eventually(ann.humans).toBe(1);
    const bob = play(second, (client) => client.joinOrCreate('arena'));
    await eventually(() => [ann.humans(), bob.humans()]).toEqual([2, 2]);
    expect(bob.roomId()).toBe(ann.roomId());

    // Both are cut off, and one of them comes back by way of a process that does not have the room.
    const wasCut = ['connecting', 'playing', 'reconnecting', 'playing'];
    for (const player of [ann, bob]) {
      player.cut();
      await eventually(() => player.statuses.values).toEqual(wasCut);
      expect(new Set(player.seats.pluck('token').map((token) => token.split('.')[0])).size).toBe(1);
    }

    // A process counts its own rooms as they are, so this one gives the next to the other.
    const doomed = ann.home();
    const spared = doomed === first ? second : first;
    const cy = play(doomed, (client) => client.create('arena'));
    await eventually(cy.humans).toBe(1);
    expect(cy.home()).toBe(spared);

    process.kill(pids.get(doomed)!, 'SIGKILL');
    const newcomer = play(spared, (client) => client.joinById(cy.roomId()));
    await eventually(() => [cy.humans(), newcomer.humans()]).toEqual([2, 2]);

    // Whether or not the process that they ask is alive, they try for as long as a seat is kept.
    for (const { states, statuses } of [ann, bob]) {
      await patiently(() => states.error).toMatchObject({
        fault: 'timeout',
        message: expect.stringContaining('predict: the host has been lost'),
      });
      expect(statuses.values).toEqual([...wasCut, 'reconnecting']);
    }
    const tick = cy.tick();
    await eventually(cy.tick).toBeGreaterThan(tick);
    expect(cy.statuses.values).toEqual(['connecting', 'playing']);

    expect(await cluster.pressCtrlC()).toBe(0);
    await eventually(() => cy.states.error).toMatchObject({
      fault: 'closed',
      message: 'predict: the server has closed',
    });
    expect([...pids.values()].filter(isRunning)).toEqual([]);
    const sockets = new Set(readFileSync(log, 'utf8').trim().split('\n'));
    expect(sockets).toEqual(new Set(['listen 127.0.0.1', 'connect 127.0.0.1']));
  });

  it('says what to do without redis-server', async () => {
    const { exit, output } = run([], { PATH: Scratch.forTest().dir });
    expect(await exit).toBe(1);
    expect(output()).toContain('npm run cluster: redis-server is not installed. Install it');
  });
});
