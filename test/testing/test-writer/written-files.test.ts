import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { filter, map, merge, mergeMap, NEVER, type Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';
import { traced } from 'tickstream/devtools';
import { writeTest } from 'tickstream/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { throwUnhandled } from '../../../src/internal/emitter';
import { loopOf } from '../../../src/loop/core';
import { parseRecording } from '../../../src/recording/format';
import { recorderOf } from '../../../src/recording/recorder';
import { composeTest, MAX_TEST_TICKS } from '../../../src/testing/test-writer';
import { createGame, startRecording } from '../../recording/rig';
import { AWKWARD_NAMES, awkwardGame } from './awkward-game';
import { editRow, headOf, runWritten } from './written';

type Game = (loop: Loop, input$: Observable<ControlEvent>) => Observable<unknown>;
type Rig = ReturnType<typeof startRecording>;

/** Records a game, and gives a function that composes a test as the overlay does. */
function record(game: Game, play: (rig: Rig) => void, maxLength?: number) {
  const rig = startRecording(maxLength ? { maxLength } : {});
  game(rig.loop, rig.input$).subscribe();
  rig.start();
  play(rig);
  const recording = rig.recorder.save();
  const { traces } = recorderOf(loopOf(rig.loop))!;
  const copy = (from: number, to: number): string =>
    composeTest({ recording, names: traces.names, traces: traces.between(from, to), from, to });
  return { recording, copy, ticks: parseRecording('test', recording).ticks };
}

const counting: Game = (loop, input$) =>
  merge(
    input$,
    loop.tick$.pipe(
      map(({ index }) => index + 0.5),
      traced(loop, 'count'),
    ),
  );

function recordAwkwardly() {
  return record(awkwardGame, (rig) => {
    for (const name of AWKWARD_NAMES) {
      rig.send(name, 1);
      rig.frame();
    }
    rig.frames(40);
  });
}

describe('a written test', () => {
  it("passes as it is after a view's pause in a tick, and says what it takes on trust", async () => {
    const { copy } = record(counting, (rig) => {
      rig.loop.tick$.subscribe(({ index }) => index === 5 && rig.loop.pause());
      rig.frames(20);
      rig.loop.resume();
      rig.send('KeyW', 1);
      rig.frames(20);
    });
    expect(copy(0, 3)).not.toContain('viewPauses');
    expect(copy(3, 9)).toContain('tick: 3, viewPauses: true');
    await runWritten(copy(3, 9), counting);
  });

  it('has the diagram first, small tables next, and the recording last', () => {
    const game: Game = (loop, input$) =>
      merge(
        input$,
        loop.tick$.pipe(
          filter(({ index }) => index % 4 === 0),
          mergeMap(({ index }) => (index === 8 ? [{ hit: 'ship' }, 3] : [{ hit: 'rock' }])),
          traced(loop, 'hits'),
        ),
        NEVER.pipe(traced(loop, 'game over')),
      );
    const { copy, recording } = record(game, (rig) => {
      rig.send('KeyW', 1);
      for (let tick = 0; tick < 200; tick++) {
        if (tick === 5) rig.send('KeyW', 0);
        if (tick === 6) [1, 0].forEach((value) => rig.send('Space', value));
        if (tick === 7) rig.send('PadLeftX', 0.4321);
        if (tick === 9) rig.send('PadLeftY', 0.9);
        if (tick === 11) rig.send('PadRT', 0.61);
        for (let report = 0; report < 8 && tick < 6; report++) {
          rig.send('MouseX', -0.5);
          rig.send('PointerX', -tick / 100 - report / 1000);
        }
        rig.frame();
      }
    });
    const file = copy(3, 14);
    expect(headOf(file)).toMatchInlineSnapshot(`
      "import { marbles } from 'tickstream/testing';
      import { test } from 'vitest';
      import { createGame } from './game';

      // Each column is one tick. Edit the output rows to what should have happened.
      // Axes and sticks are drawn rounded. A column that you leave alone keeps its exact value.
      // PointerX and PointerY have no rows, and play as they were recorded.
      test('ticks 3 to 14', { timeout: 30000 }, () =>
        marbles(
          \`
          // tick             3      10
          stick Mouse         <<<---------
                              444
          key KeyW            ==^---------
          key Space           ---x--------
          stick PadLeft       ---->>999999
                                  44
          axis PadRT          --------6666
          output hits         -a---b---a--
                                   3
          output "game over"  ------------
          \`,
          ({ output, traced }) => {
            output('hits', traced('hits'), { a: { hit: 'rock' }, b: { hit: 'ship' } });
            output('game over', traced('game over'));
          },
          { after: { recording, game: createGame, tick: 3 } },
        ),
      );
      "
    `);
    expect(parseRecording('test', file.split('`').at(-2)!.replaceAll('\\\\', '\\')).ticks).toBe(16);
    expect(writeTest(recording, game, { from: 3, to: 14 })).toBe(file);
    runWritten(file, game);
  });

  it('is the same from the page and from playing, with values between ticks too', () => {
    const game: Game = (loop, input$) =>
      merge(
        createGame(loop, input$),
        loop.frame$.pipe(
          map(({ index }) => index % 10),
          traced(loop, 'frames'),
        ),
        input$.pipe(traced(loop, 'events')),
      );
    const { copy, recording, ticks } = record(game, (rig) => {
      for (let frame = 0; frame < 40; frame++) {
        if (frame % 3 === 0) rig.send('Space', frame % 2, frame % 20);
        if (frame % 13 === 0) {
          rig.loop.pause('overlay 1');
          rig.frames(2);
          rig.loop.advance(2);
          rig.loop.resume('overlay 1');
        }
        rig.frame([4, 7, 45, 5, 16][frame % 5]);
      }
    });
    for (let to = 0; to < ticks; to++) {
      const from = Math.max(0, to - 5);
      expect(writeTest(recording, game, { from, to })).toBe(copy(from, to));
      runWritten(copy(from, to), game);
    }
  });

  it('lists the values of a stream that has more of them than there are letters', () => {
    const file = record(counting, (rig) => rig.frames(MAX_TEST_TICKS)).copy(0, MAX_TEST_TICKS - 1);
    expect(file).toContain('        41.5, // tick 41\n');
    runWritten(file, counting);
    expect(() => runWritten(file.replace(' 41.5,', ' 7,'), counting)).toThrow(
      'differs at tick 41 (column 41): expected 7, got 41.5',
    );
  });

  it('gives the game its edited input', () => {
    const file = record(createGame, (rig) => {
      rig.frames(5);
      rig.send('Space', 1);
      rig.frames(5);
    }).copy(2, 8);
    runWritten(file, createGame);
    expect(() =>
      runWritten(
        editRow(file, 'key Space', () => '-----v='),
        createGame,
      ),
    ).toThrow(/differs at tick 5 .*, got 0/);
  });

  it('passes up to the last tick of a recording that has stopped at its limit', () => {
    const warn = vi.spyOn(console, 'warn').mockReturnValue();
    onTestFinished(() => warn.mockRestore());
    for (let maxLength = 1000; maxLength < 1040; maxLength++) {
      const { copy, ticks } = record(counting, (rig) => rig.frames(100, 40), maxLength);
      runWritten(copy(ticks - 3, ticks - 1), counting);
      expect(() => copy(ticks - 3, ticks)).toThrow(
        `to must be below ${ticks}, where the recording ends`,
      );
    }
    expect(warn).toHaveBeenCalledTimes(40);
  });

  it('is refused if the page no longer has the values of the stretch', () => {
    const { recording } = record(counting, (rig) => rig.frames(9));
    expect(() => composeTest({ recording, names: ['count'], traces: [], from: 2, to: 4 })).toThrow(
      'the values of "count" at tick 2 are no longer kept',
    );
  });

  it('keeps awkward names and values as they are', () => {
    const { copy, ticks } = recordAwkwardly();
    runWritten(copy(0, 20), awkwardGame);
    runWritten(copy(0, ticks - 1), awkwardGame);
    expect(() => runWritten(copy(0, 20).replace(': -0,', ': 0,'), awkwardGame)).toThrow(
      'expected 0, got -0',
    );
  });

  it('passes under Vitest and strict TypeScript, for a game with async set-up too', async () => {
    const root = join(import.meta.dirname, '../../..');
    const folder = mkdtempSync(join(tmpdir(), 'tickstream-written-'));
    symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const { recording, ticks } = recordAwkwardly();
    const from = join(import.meta.dirname, 'awkward-game');
    const loading = (loop: Loop, input$: Observable<ControlEvent>) =>
      Promise.resolve(awkwardGame(loop, input$));
    const files = {
      'sync.test.ts': writeTest(recording, awkwardGame, {
        from: 0,
        to: 20,
        import: { name: 'awkwardGame', from },
      }),
      'async.test.ts': await writeTest(recording, loading, {
        from: 0,
        to: ticks - 1,
        import: { name: 'default', from },
      }),
    };
    const compilerOptions = {
      strict: true,
      noUncheckedIndexedAccess: true,
      noUnusedLocals: true,
      noEmit: true,
      skipLibCheck: true,
      target: 'ES2022',
      module: 'preserve',
      types: [],
      paths: {
        tickstream: [join(root, 'src/index.ts')],
        'tickstream/*': [join(root, 'src/*/index.ts')],
      },
    };
    const project = {
      ...files,
      'tsconfig.json': JSON.stringify({ compilerOptions, files: Object.keys(files) }),
      'vitest.config.mjs': `import { sourceAliases } from ${JSON.stringify(join(root, 'scripts/project.mjs'))};
        import { kernels } from ${JSON.stringify(join(root, 'scripts/build/kernels.mjs'))};
        export default { cacheDir: 'cache', plugins: [kernels()], resolve: { alias: sourceAliases } };`,
    };
    for (const [name, text] of Object.entries(project)) writeFileSync(join(folder, name), text);
    const run = (script: string, ...args: string[]) =>
      spawnSync(process.execPath, [join(root, 'node_modules', script), ...args], {
        cwd: folder,
        encoding: 'utf8',
      });

    expect(run('typescript/bin/tsc')).toMatchObject({ status: 0, stdout: '' });
    const { stdout, stderr } = run(
      'vitest/vitest.mjs',
      'run',
      '--reporter=json',
      '--maxWorkers=1',
      '--no-isolate',
    );
    expect(JSON.parse(stdout), stdout + stderr).toMatchObject({ success: true, numPassedTests: 2 });
  }, 180_000);
});

describe('writeTest', () => {
  it.each<[object, string]>([
    [{ from: 5, to: 4 }, 'writeTest: to must be a whole number from 5 up, got 4'],
    [{ from: 0, to: 300 }, 'to must be at most 299, since a test draws up to 300 ticks'],
    [{ from: 0, to: 1, till: 2 }, 'unknown option "till"'],
    [
      { from: 0, to: 1, import: { name: 'a }', from: './a' } },
      'import.name must be the name of an export',
    ],
  ])('refuses %j', (options, problem) => {
    const { recording } = record(counting, (rig) => rig.frames(310));
    expect(() => writeTest(recording, counting, options as { from: number; to: number })).toThrow(
      problem,
    );
  });

  it('says to use traced if the game has no such stream', () => {
    const game: Game = (loop) => loop.tick$;
    const { recording, copy } = record(game, (rig) => rig.frames(5));
    const hint = /the game has no traced stream.*traced\(loop, 'score'\)/;
    expect(() => writeTest(recording, game, { from: 0, to: 1 })).toThrow(hint);
    expect(() => copy(0, 1)).toThrow(hint);
  });

  it('says where the game differs from the recording, unless verify is off', () => {
    const { recording } = record(counting, (rig) => rig.frames(9));
    const changed: Game = (loop) =>
      loop.tick$.pipe(
        map(() => 1),
        traced(loop, 'count'),
      );
    expect(() => writeTest(recording, changed, { from: 2, to: 4 })).toThrow(
      'writeTest: the stream "count" first differs at tick 0',
    );
    expect(writeTest(recording, changed, { from: 2, to: 4, verify: false })).toContain(
      'output count  111\n',
    );
  });
});

it('writes a test across a crash, which fails until the crash is mended', () => {
  const crashing: Game = (loop, input$) => {
    loop.tick$.subscribe(({ index }) => {
      if (index === 3) throw new Error('boom');
    });
    return counting(loop, input$);
  };
  const { recording, copy } = record(crashing, (rig) =>
    expect(() => throwUnhandled(() => rig.frames(8))).toThrow('boom'),
  );
  const text = writeTest(recording, crashing, { from: 1, to: 5 });
  expect(text).toBe(copy(1, 5));
  expect(() => runWritten(text, crashing)).toThrow('boom');
  runWritten(text, counting);
});
