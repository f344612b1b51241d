// One short hint for each part of the level, with the controls as the first player has bound them.
import { distinctUntilChanged, map } from 'rxjs';
import type { Loop } from 'tickstream';
import { element } from '../../shared/dom';
import type { Player } from '../controls';
import type { Game } from '../game';
import type { Course } from '../rules/course';
import { placesOf } from './menu';

/** Each hint shows until the hero has got this far along z. Braces hold the name of an action. */
const HINTS: [untilZ: number, text: string][] = [
  [2, 'Run with {move}, and hop with {jump}.'],
  [7, 'Swing the mallet with {attack}. Three in a row make a combo.'],
  [14, 'Push the big crate to the wall, and climb it.'],
  [30, 'Hold {jump} to go higher, and watch your shadow.'],
  [42, 'This gap is wide. Jump, then press {dash} in the air.'],
  [73, 'Ride the ferry and the wheel.'],
  [96, 'Time is slow in the bubble. Mind the balls.'],
  [108, 'Hop on the slab, and hold {rewind} to turn its time back.'],
  [Infinity, 'The Noon Bell is just ahead.'],
];
const BOSS_HINTS = {
  angry: 'Keep out of the red, and jump over the ring.',
  dazed: 'The bell is dazed. Ring it with {attack}!',
  beaten: '',
};
const ON_SCREEN: Record<string, string> = {
  move: 'the stick',
  jump: 'Jump',
  dash: 'Dash',
  attack: 'Attack',
  rewind: 'Rewind',
};

function hintFor({ heroes, boss }: Course): string {
  if (boss.mood !== 'asleep') return BOSS_HINTS[boss.mood];
  return HINTS.find(([untilZ]) => heroes[0]!.character.position.z < untilZ)![1];
}

export function showHints(
  loop: Loop,
  { course$, players, mode }: Game,
  labelOf: (control: string) => string,
): void {
  const touchScreen = matchMedia('(pointer: coarse)');
  const nameOf = (player: Player, name: string): string => {
    if (player.pad === undefined && touchScreen.matches) return ON_SCREEN[name]!;
    const places = placesOf(player).filter(({ action }) => action === name);
    const labels = places.map(({ control }) => labelOf(control));
    const [up, down, left, right] = labels;
    return (right ? [up, left, down, right] : labels).join(' ');
  };

  loop
    .frames({ name: 'hints' })
    .pipe(
      // Bindings change only in the menu, where there is no hint.
      map(() => (mode.value === 'playing' ? hintFor(course$.value) : '')),
      distinctUntilChanged(),
    )
    .subscribe((hint) => {
      const parts = hint.split(/[{}]/).map((part, index) => {
        if (index % 2 === 0) return part;
        const textContent = nameOf(players.current[0]!, part);
        return Object.assign(document.createElement('kbd'), { textContent });
      });
      element('#hint', HTMLElement).replaceChildren(...parts.filter(Boolean));
    });
}
