// The hearts, the boss's health and the win screen.
import { distinctUntilChanged, map, type Observable } from 'rxjs';
import type { Loop } from 'tickstream';
import { element, readout } from '../../shared/dom';
import type { Game } from '../game';
import { BOSS_HEALTH } from '../rules/boss';
import type { Course } from '../rules/course';
import { HEARTS } from '../rules/hero';
import { PLUMAGE } from '../view/palette';

export function showHud(loop: Loop, { course$, mode }: Game): void {
  /** What `read` finds in the course, whenever that changes. The page is written to only then. */
  const watch = <T>(read: (course: Course) => T): Observable<T> =>
    loop.frames({ name: 'hud' }).pipe(
      map(() => read(course$.value)),
      distinctUntilChanged(),
    );

  PLUMAGE.forEach((color, seat) => {
    const output = element(`#hearts-${seat}`, HTMLOutputElement);
    output.style.color = color;
    watch(({ heroes }) => {
      const hero = heroes[seat];
      if (!hero) return '';
      const hearts = '♥'.repeat(hero.hearts).padEnd(HEARTS, '♡');
      return hero.player.connected ? hearts : `${hearts} no pad`;
    }).subscribe(readout(output.id));
  });

  const bar = element('#boss progress', HTMLProgressElement);
  watch(({ boss }) => boss.health / BOSS_HEALTH).subscribe((share) => (bar.value = share));
  watch(({ boss }) => boss.mood === 'angry' || boss.mood === 'dazed').subscribe(
    (isFighting) => (element('#boss', HTMLElement).hidden = !isFighting),
  );
  watch(({ rewind }) => rewind.rewinding).subscribe((isRewinding) =>
    element('#tint', HTMLElement).classList.toggle('rewinding', isRewinding),
  );

  mode.subscribe((now) => {
    element('#won', HTMLElement).hidden = now !== 'won';
    if (now === 'won') readout('won-time')(`${Math.round(course$.value.time.time / 1000)} seconds`);
  });
}
