import { filter, map, scan, startWith, switchMap, timer } from 'rxjs';
import type { TimeSource } from 'tickstream';
import { element, readout } from '../../shared/dom';
import type { Arcade } from '../game';

/** How long a message, such as why a save cannot be loaded, stays up. */
const NOTICE_MS = 6000;

const WORDS = {
  menu: { title: 'Overrun', action: 'Play' },
  paused: { title: 'Paused', action: 'Resume' },
  over: { title: 'Game over', action: 'Play again' },
};

/** The title, pause and game-over screens. They move on real time, which no pause stops. */
export function showMenu(real: TimeSource, { state, showing$, notice$ }: Arcade): void {
  const title = element('#menu h1', HTMLHeadingElement);
  const height = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0.01 : 0.08;

  state.subscribe((now) => (document.body.dataset.state = now));
  state.pipe(filter((now) => now !== 'playing')).subscribe((now) => {
    element('#start', HTMLButtonElement).textContent = WORDS[now].action;
    title.ariaLabel = WORDS[now].title;
    title.replaceChildren(
      ...Array.from(WORDS[now].title, (textContent) =>
        Object.assign(document.createElement('span'), { textContent }),
      ),
    );
  });

  state
    .during(['menu', 'paused', 'over'], () => real.frame$)
    .subscribe(({ time }) =>
      title.querySelectorAll('span').forEach(({ style }, i) => {
        style.translate = `0 ${height * Math.sin(time / 280 - i * 0.7)}em`;
      }),
    );

  showing$.subscribe(({ mode }) => (document.body.dataset.mode = mode));
  notice$
    .pipe(
      switchMap((text) =>
        timer(NOTICE_MS, real.scheduler).pipe(
          map(() => ''),
          startWith(text),
        ),
      ),
    )
    .subscribe(readout('message'));

  showing$
    .pipe(
      switchMap(({ state$ }) => state$),
      map(({ score }) => score),
      scan(({ best }, { points }) => ({ points, best: Math.max(best, points) }), {
        points: 0,
        best: 0,
      }),
      map(({ points, best }) => `Score ${points} · Best ${best}`),
    )
    .subscribe(readout('result'));
}
