import * as react from 'react';
import { createRoot } from 'react-dom/client';
import { flushSync } from 'react-dom';
import { scan } from 'rxjs';
import { createLoop, hold } from 'tickstream';
import { manualClock } from 'tickstream/testing';

/** Runs the manual's HUD beside a hero who moves in every tick, and is hurt in every tenth. */
export default function playWithHud(recipes: string) {
  // oxlint-disable-next-line typescript/no-implied-eval -- The code under test is the manual's text.
  const read = new Function(
    'useCallback',
    'useSyncExternalStore',
    'createElement',
    `${recipes}; return Health`,
  );
  const Health = read(react.useCallback, react.useSyncExternalStore, react.createElement);

  const clock = manualClock();
  const loop = createLoop({ clock, hz: 100 });
  const spawn = (health: number) => {
    const start = { x: 0, health };
    const state$ = loop.tick$.pipe(
      scan(({ x, health }) => ({ x: x + 1, health: health - Number(x % 10 === 9) }), start),
    );
    return hold(state$, start);
  };
  let reads = 0;
  const watched = (hero: ReturnType<typeof spawn>) =>
    Object.create(hero, { value: { get: () => (reads++, hero.value) } });
  let renders = 0;
  const Counted = (props: { hero: object }) => (renders++, Health(props));
  const element = document.body.appendChild(document.createElement('div'));
  const root = createRoot(element);
  const show = (hero: object) =>
    flushSync(() => root.render(react.createElement(Counted, { hero })));
  const play = (ticks: number) => {
    renders = reads = 0;
    for (let tick = 0; tick < ticks; tick++) flushSync(() => clock.advance(10));
    return { shown: element.querySelector('meter')?.value, renders };
  };

  loop.start();
  const first = spawn(100);
  show(watched(first));
  const firstLife = play(35);
  first.dispose();
  const dead = play(20);
  show(watched(spawn(50)));
  const secondLife = play(10);
  root.unmount();
  play(10);
  loop.dispose();
  return { firstLife, dead, secondLife, readsAfterUnmount: reads };
}
