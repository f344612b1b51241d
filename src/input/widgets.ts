// Which events are meant for the page's own fields and buttons, and not for the game.

const BUTTON =
  'button, summary, [role=button], ' +
  'input:is([type=button], [type=submit], [type=reset], [type=checkbox], [type=file], [type=color])';
const STEPPER = 'input:is([type=range], [type=radio])';
const FIELD = 'input, textarea, select';
const LINK = 'a[href]';

/** Whether the focused element has its own use for this key. */
export function isKeyForWidget(event: KeyboardEvent): boolean {
  if (event.isComposing || event.key === 'Process') return true;
  // Unlike `target`, the path leads into open shadow roots.
  const focused = event.composedPath()[0] as Partial<HTMLElement> | undefined;
  if (!focused?.matches) return false;
  if (focused.matches(BUTTON)) return /^Space$|Enter$/.test(event.code);
  if (focused.matches(LINK)) return event.code.endsWith('Enter');
  if (focused.matches(STEPPER)) return /^(Arrow|Page|Home|End|Space)/.test(event.code);
  return focused.matches(FIELD) || !!focused.isContentEditable;
}

/** Whether a pointer is on a field, button or link inside `surface`, which may itself be one. */
export function isOnWidget(event: Event, surface: HTMLElement): boolean {
  const path = event.composedPath() as Partial<HTMLElement>[];
  return path
    .slice(0, Math.max(0, path.indexOf(surface)))
    .some(
      (node) => node.isContentEditable || node.matches?.(`${BUTTON}, ${FIELD}, ${LINK}, label`),
    );
}
