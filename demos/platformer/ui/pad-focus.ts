// Works the menus with a pad: the d-pad or the stick moves the focus, and A presses the button.
import type { Loop } from 'tickstream';
import { element } from '../../shared/dom';
import type { Game } from '../game';

export function focusWithPads(loop: Loop, { mode, players }: Game): void {
  mode
    .during(['paused', 'won'], () => loop.ticks({ name: 'pad focus' }))
    .subscribe(() => {
      // A press that a player chooses for a binding does not reach these actions.
      for (const { actions } of players.current) {
        const { menuNext, menuPrevious, menuPress } = actions.current;
        const step = Number(menuNext.pressed) - Number(menuPrevious.pressed);
        if (step || menuPress.pressed) operate(step);
      }
    });

  mode.subscribe((now) => {
    const hasPad = players.current.some(({ pad }) => pad !== undefined);
    if (now === 'paused' && hasPad) focus(element('#resume', HTMLElement));
  });
}

/** Moves the focus by a number of buttons in the open sheet. A step of 0 presses the button. */
function operate(step: number): void {
  const buttons = [...document.querySelectorAll<HTMLElement>('.sheet:not([hidden]) button')];
  const index = buttons.findIndex((button) => button === document.activeElement);
  if (index < 0) focus(buttons[0]!);
  else if (step) focus(buttons.at((index + step) % buttons.length)!);
  else buttons[index]!.click();
}

/** A plain `focus()` would scroll the whole page, to put the button in the middle. */
function focus(button: HTMLElement): void {
  button.focus({ preventScroll: true });
  button.scrollIntoView({ block: 'nearest' });
}
