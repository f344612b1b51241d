import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runBuild } from '../../scripts/build/run-build.mjs';
import { script } from '../../scripts/build/site.mjs';

const start = (path: string) =>
  `new Worker(new URL('${path}', import.meta.url), { type: 'module' });`;

function project(files: Record<string, string>) {
  const dir = mkdtempSync(join(tmpdir(), 'tickstream-workers-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, code] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), code);
  }
  const read = (name: string) => readFileSync(join(dir, 'out', name), 'utf8');
  /** The code of the worker that `code` starts. */
  const follow = (code: string) => read(/URL\('(\S+\.js)'/.exec(code)![1]!);
  return { dir, read, follow, build: () => script(join(dir, 'main.ts'), join(dir, 'out')) };
}

it('bundles workers of workers, tells namesakes apart, and leaves comments alone', async () => {
  const { dir, read, follow, build } = project({
    'main.ts': `// ${start('./none.ts')}\n${start('./worker.ts')}`,
    'worker.ts': `console.log('outer'); ${start('./inner/worker.ts')}`,
    'inner/worker.ts': `import havok from '@babylonjs/havok'; havok(); ${start('../worker.ts')}`,
  });
  await runBuild(build());
  const outer = follow(read('main.js'));
  expect(outer).toContain('outer');
  expect(follow(outer)).toContain("from '../vendor/HavokPhysics_es.js'");
  expect(follow(follow(outer))).toBe(outer);
  expect(readdirSync(join(dir, 'out')).filter((name) => name.endsWith('.js.map'))).toHaveLength(3);
});

it("watches a worker's imports, and rebuilds it though the page is cached", async () => {
  const { dir, read, follow, build } = project({
    'main.ts': start('./worker.ts'),
    'worker.ts': "import './part';",
    'part.ts': "console.log('before');",
  });
  const { cache, watchFiles } = await runBuild(build());
  expect(watchFiles.some((file) => file.endsWith('part.ts'))).toBe(true);
  writeFileSync(join(dir, 'part.ts'), "console.log('after');");
  await runBuild({ ...build(), cache });
  expect(follow(read('main.js'))).toContain('after');
});

it('names a worker that is missing', async () => {
  const { build } = project({ 'main.ts': start('./none.ts') });
  await expect(runBuild(build())).rejects.toThrow('Cannot find the worker "./none.ts"');
});
