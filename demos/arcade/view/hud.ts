import { distinctUntilChanged, map, startWith, takeUntil } from 'rxjs';
import { element, readout } from '../../shared/dom';
import type { Level } from '../rules/level';

/** Shows one level's figures. Every stream here ends with the level's timeline. */
export function showHud({ world, bus, player, score, weapons }: Level): void {
  const wave$ = bus.on('wave').pipe(takeUntil(world.disposed$));
  wave$.pipe(startWith(1), map(String)).subscribe(readout('wave'));
  wave$.subscribe((wave) => {
    const banner = element('#banner', HTMLElement);
    banner.textContent = `Wave ${wave}`;
    banner.animate({ opacity: [0, 1, 1, 0], letterSpacing: ['0.1em', '0.4em'] }, 1800);
  });

  score.pipe(map(({ points }) => String(points))).subscribe(readout('score'));
  score.pipe(map(({ multiplier }) => `×${multiplier}`)).subscribe(readout('multiplier'));

  player
    .pipe(
      map(({ lives }) => lives),
      distinctUntilChanged(),
      map((lives) => '▲'.repeat(lives)),
    )
    .subscribe(readout('lives'));
  bus
    .on('hurt')
    .pipe(takeUntil(world.disposed$))
    .subscribe(() => element('#flash', HTMLElement).animate({ opacity: [1, 0] }, 600));

  for (const name of ['gun', 'nova'] as const) {
    const bar = element(`#${name}`, HTMLProgressElement);
    weapons[name].progress$.subscribe((progress) => (bar.value = progress));
  }
}
