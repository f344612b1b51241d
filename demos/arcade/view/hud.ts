import { distinctUntilChanged, map } from 'rxjs';
import { element, readout } from '../../shared/dom';
import { eventsOf, type Showing } from '../game';
import type { State } from '../rules/report';

/** Shows one level's figures. Every stream here ends with the showing's timeline. */
export function showHud(showing: Showing): void {
  const { state$, caption$ } = showing;
  const show = (id: string, text: (state: State) => string): void => {
    state$.pipe(map(text)).subscribe(readout(id));
  };

  show('wave', ({ wave }) => String(Math.max(1, wave)));
  eventsOf(showing, 'wave').subscribe(({ key }) => {
    const banner = element('#banner', HTMLElement);
    banner.textContent = `Wave ${key}`;
    banner.animate({ opacity: [0, 1, 1, 0], letterSpacing: ['0.1em', '0.4em'] }, 1800);
  });

  show('score', ({ score }) => String(score.points));
  show('multiplier', ({ score }) => `×${score.multiplier}`);
  caption$.subscribe(readout('caption'));
  eventsOf(showing, 'hurt').subscribe(() =>
    element('#flash', HTMLElement).animate({ opacity: [1, 0] }, 600),
  );

  const hud = element('#hud', HTMLElement);
  state$
    .pipe(
      map(({ players }) => players.length),
      distinctUntilChanged(),
    )
    .subscribe((count) => (hud.dataset.ships = String(count)));
  for (const [seat, suffix] of ['', '2'].entries()) {
    show(`lives${suffix}`, ({ players }) =>
      '▲'.repeat(players.find((player) => player.seat === seat)?.lives ?? 0),
    );
    for (const name of ['gun', 'nova'] as const) {
      const bar = element(`#${name}${suffix}`, HTMLProgressElement);
      state$.subscribe(({ reloads }) => (bar.value = reloads[seat]![name]));
    }
  }
}
