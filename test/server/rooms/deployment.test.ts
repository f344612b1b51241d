import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { map } from 'rxjs';
import { predict } from 'tickstream/net';
import * as sim from 'tickstream/sim';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { freePorts } from '../../../scripts/cluster/children.mjs';
import { eventually, startRealLoop } from '../../net/real-time';
import { record } from '../../support/loops';
import { Scratch, usersEnvironment } from '../../support/scratch';
import { bundleServer } from '../fixtures/bundle';
import { runFileOf, sourcesOf } from '../page-files';
import { dial } from '../server-rig';

const sources = sourcesOf('deployment.md');
const { game } = (await runFileOf(sources, 'rules.ts', { 'tickstream/sim': sim })) as {
  game: sim.Simulation<{ points: number[] }, { score: boolean }>;
};

const project = new Scratch();
beforeAll(async () => {
  project.link('node_modules').write(sources);
  await bundleServer(project.path('server.ts'), project.path('server.mjs'));
});
afterAll(() => project.remove());

/** A port and a folder of saves, for one process after another. */
async function prepareMachine(saveInterval: number) {
  const [port] = await freePorts(1);
  const disk = Scratch.forTest();
  const saves = disk.path('saves');
  const env = { PORT: String(port), SAVES: saves, SAVE_INTERVAL: String(saveInterval) };

  async function start() {
    const child = spawn(process.execPath, [project.path('server.mjs')], {
      env: { ...usersEnvironment(), ...env },
    });
    const exit = once(child, 'close');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await exit;
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (output.stdout += text));
    child.stderr.on('data', (text) => (output.stderr += text));
    await eventually(() => output.stdout + output.stderr).toContain('listening');
    return { output, exit, signal: (name: NodeJS.Signals) => (child.kill(name), exit) };
  }

  async function join(name: string) {
    const loop = startRealLoop();
    const server = dial(`ws://127.0.0.1:${port}/rooms/${encodeURIComponent(name)}`);
    const match = predict(game, { loop, server });
    let presses = 0;
    const takeInput = () => ({ score: presses > 0 && presses-- > 0 });
    const [seats, statuses] = [record(match.seat$), record(match.status$)];
    const snapshots = record(match.snapshot$);
    const states = record(loop.tick$.pipe(map(takeInput), match.run));
    const points = () => snapshots.values.at(-1)?.state.points;
    await eventually(() => snapshots.values.length).toBeGreaterThan(2);
    async function score(count: number) {
      for (let i = 0; i < count; i++) {
        const { seat } = seats.values.at(-1)!;
        const before = points()![seat]!;
        presses++;
        await eventually(() => points()![seat]).toBe(before + 1);
      }
    }
    /** Resolves once snapshots come again after a break. */
    async function resumed() {
      const count = snapshots.values.length;
      await eventually(() => states.error ?? snapshots.values.length > count + 2).toBe(true);
    }
    return { match, seats, statuses, points, score, resumed };
  }

  const files = () => readdirSync(saves).sort();
  const fileOf = () =>
    disk.path(
      'saves',
      files().find((name) => name.endsWith('.room'))!,
    );
  const health = () => fetch(`http://127.0.0.1:${port}/health`);
  return { start, join, disk, files, fileOf, health };
}

// Windows has neither signal.
describe.skipIf(process.platform === 'win32')('the server in deployment.md', () => {
  it.each([
    ['SIGTERM', 600_000, [0, null]],
    ['SIGKILL', 100, [null, 'SIGKILL']],
  ] as const)('carries a match through %s', async (signal, saveInterval, exit) => {
    const { start, join, disk, files, fileOf } = await prepareMachine(saveInterval);
    const first = await start();
    const name = `../../${'界'.repeat(90)}\n/`;
    const players = [await join(name), await join(name)];
    await Promise.all([players[0]!.score(3), players[1]!.score(1)]);

    // Two later saves have begun after the last point.
    for (let i = 0; signal === 'SIGKILL' && i < 2; i++) {
      await eventually(() => files().some((file) => file.endsWith('.room'))).toBe(true);
      const before = readFileSync(fileOf(), 'utf8');
      await eventually(() => readFileSync(fileOf(), 'utf8')).not.toBe(before);
    }
    expect(await first.signal(signal)).toEqual(exit);
    for (const { statuses, seats } of players) {
      await eventually(() => statuses.values.at(-1)).toBe('reconnecting');
      expect(readFileSync(fileOf(), 'utf8')).not.toContain(seats.values[0]!.token.split('.')[0]);
    }
    expect(readdirSync(disk.dir)).toEqual(['saves']);

    const second = await start();
    await Promise.all(players.map(({ resumed }) => resumed()));
    expect(players.map(({ points }) => points())).toEqual([
      [3, 1],
      [3, 1],
    ]);
    await players[1]!.score(1);
    await eventually(players[0]!.points).toEqual([3, 2]);
    expect(players.map(({ seats }) => seats.values.at(-1))).toMatchObject([
      { seat: 0, lapses: 0 },
      { seat: 1, lapses: 0 },
    ]);
    expect(second.output.stdout).toContain(JSON.stringify({ opened: name }));
    expect(first.output.stderr + second.output.stderr).toBe('');
  });

  it('sets a damaged save aside, and exits once it has drained', async () => {
    const { start, join, files, fileOf, health } = await prepareMachine(600_000);
    const first = await start();
    const player = await join('a');
    await player.score(1);
    await first.signal('SIGTERM');
    const damaged = readFileSync(fileOf(), 'utf8').slice(0, -30);
    writeFileSync(fileOf(), damaged);

    const second = await start();
    await player.resumed();
    expect([player.points(), player.seats.values.at(-1)!.lapses]).toEqual([[0, 0], 1]);
    expect(second.output.stderr).toContain('could not be restored');
    expect((await health()).status).toBe(200);

    void second.signal('SIGUSR2');
    await eventually(async () => (await health()).status).toBe(503);
    await player.score(1);
    player.match.dispose();
    expect(await second.exit).toEqual([0, null]);
    expect(files()).toEqual([expect.stringMatching(/\.unreadable$/)]);
  });
});
