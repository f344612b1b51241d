import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../scripts/project.mjs';
import { findNewerApis } from './support/newer-apis';
import { Scratch } from './support/scratch';

const OLDEST = { chrome: 111, edge: 111, firefox: 114, safari: 16.4, safari_ios: 16.4 };

/** Uses that do no harm in a browser without the feature. */
const GUARDED = [
  // It falls back to the registered symbol.
  'src/devtools/profiler/profiler.ts: Symbol.dispose',
  // These are read only from a touch event, which desktop Safari never sends.
  'src/devtools/widgets/dom.ts: TouchEvent.touches',
  'src/devtools/widgets/dom.ts: TouchList.length',
  // A pad without `vibrationActuator` does not rumble.
  'src/input/devices/pad-motors.ts: Gamepad.vibrationActuator',
  'src/input/devices/pad-motors.ts: GamepadHapticActuator.playEffect',
  'src/input/devices/pad-motors.ts: GamepadHapticActuator.reset',
  // On iOS the request counts as refused, so there is never a lock to exit.
  'src/input/devices/pointer-lock.ts: Document.exitPointerLock',
  'src/input/devices/pointer-lock.ts: Element.requestPointerLock',
  'src/input/devices/pointer.ts: Document.pointerLockElement',
  // An undefined movement counts as none.
  'src/input/devices/pointer.ts: MouseEvent.movementX',
  'src/input/devices/pointer.ts: MouseEvent.movementY',
];

const read = (file: string) => readFileSync(join(root, file), 'utf8');

it('uses no built-in in a page that a supported browser lacks', { timeout: 120_000 }, () => {
  const files = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
    .filter((file) => !file.startsWith(`server${sep}`) && !file.includes(`assembly${sep}`))
    .map((file) => join(root, 'src', file));
  expect(findNewerApis(files, OLDEST)).toEqual(GUARDED);
});

it('finds globals, static members, methods and destructured members', { timeout: 120_000 }, () => {
  const project = Scratch.forTest();
  project.write({
    'page.ts': `
      URL.canParse('a');
      requestIdleCallback(() => [1].at(0));
      new Uint8Array().toSorted();
      const { withResolvers } = Promise;
      export const own = { canParse: withResolvers }.canParse;`,
  });
  const found = findNewerApis([project.path('page.ts')], OLDEST);
  expect(found.map((line) => line.split(': ')[1])).toEqual([
    'Promise.withResolvers',
    'URL.canParse',
    'Uint8Array.toSorted',
    'requestIdleCallback',
  ]);
});

it('compiles to syntax that those browsers read, and names them in the manual', () => {
  expect(read('tsconfig.json')).toContain('"target": "ES2022"');
  expect(read('docs/browsers.md')).toContain(
    `Chrome and Edge ${OLDEST.chrome}, Firefox ${OLDEST.firefox} and Safari ${OLDEST.safari}`,
  );
});
