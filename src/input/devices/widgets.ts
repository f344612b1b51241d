// Decides which events are meant for the page's own fields and buttons, and not for the game.

const BUTTON =
  'button, summary, [role=button], input:is([type=button], [type=submit], [type=reset], ' +
  '[type=image], [type=checkbox], [type=file], [type=color])';
const STEPPER = 'input:is([type=range], [type=radio])';
const FIELD = 'input, textarea, select';
const LINK = 'a[href]';

/** Marks the element of an on-screen stick or button, while that is subscribed. */
export const SCREEN_CONTROL_ATTRIBUTE = 'data-screen-control';

/** A member of an event's path: an element, a text node, the document or the window. */
type PathNode = Partial<HTMLElement> & EventTarget;

/** The event's real target. Unlike `target`, the event's path leads into open shadow roots. */
export function innermostTarget(event: Event): PathNode | undefined {
  return event.composedPath()[0];
}

/**
 * Whether the focused element has its own use for this key.
 *
 * @param wasClicked - Whether a pointer focused the element. If so, it takes keys only for typing
 * text.
 */
export function isKeyForWidget(event: KeyboardEvent, wasClicked: boolean): boolean {
  if (event.isComposing || event.key === 'Process') return true;
  const focused = innermostTarget(event);
  if (!focused?.matches) return false;
  if (focused.matches(BUTTON)) return !wasClicked && /^Space$|Enter$/.test(event.code);
  if (focused.matches(LINK)) return !wasClicked && event.code.endsWith('Enter');
  if (focused.matches(STEPPER))
    return !wasClicked && /^(Arrow|Page|Home|End|Space)/.test(event.code);
  // `:is` forgives a browser that does not know `:open`.
  if (focused.matches('select')) return !wasClicked || focused.matches(':is(:open)');
  return focused.matches(FIELD) || !!focused.isContentEditable;
}

/** Whether an event is the typing, pasting or changing of a field's contents. */
export function isTyping(event: Event): boolean {
  if (!/^(key|composition|(before)?input$|change$|paste$)/.test(event.type)) return false;
  const target = innermostTarget(event);
  if (target?.isContentEditable) return true;
  return !!target?.matches?.('input, textarea') && !target.matches(`${BUTTON}, ${STEPPER}`);
}

/** The field, button or link that a click focuses. */
export function clickedWidgetOf(event: MouseEvent): EventTarget | undefined {
  const path: PathNode[] = event.composedPath();
  const widget = path.find((node) => node.matches?.(`${BUTTON}, ${FIELD}, ${LINK}, label`));
  return (widget as HTMLLabelElement | undefined)?.control ?? widget;
}

/** Whether a pointer is on a field, button or link inside `surface`, which may itself be one. */
export function isOnWidget(event: Event, surface: HTMLElement): boolean {
  return pathInside(event, surface).some(
    (node) => node.isContentEditable || node.matches?.(`${BUTTON}, ${FIELD}, ${LINK}, label`),
  );
}

/** The innermost on-screen stick or button that a pointer is on. */
export function screenControlOf(event: Event): EventTarget | undefined {
  const path: PathNode[] = event.composedPath();
  return path.find((node) => node.hasAttribute?.(SCREEN_CONTROL_ATTRIBUTE));
}

/** Whether a pointer is on a `<select>` that opens a list of the browser's own. */
export function isOnDropDown(event: Event): boolean {
  return !!innermostTarget(event)?.matches?.('select:not([multiple], [size])');
}

/** Whether a drag starts on an element that the page itself has made draggable. */
export function isOnDraggable(event: Event): boolean {
  return !!innermostTarget(event)?.matches?.('[draggable=true]');
}

/** Whether a pointer is on a panel inside `surface` that has its own content to scroll. */
export function isOnScroller(event: Event, surface: HTMLElement): boolean {
  const { body, defaultView } = surface.ownerDocument;
  return pathInside(event, surface).some((node) => {
    if (!node.matches || node === body) return false;
    const element = node as HTMLElement;
    const { overflowX, overflowY } = defaultView!.getComputedStyle(element);
    return (
      (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight) ||
      (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth)
    );
  });
}

function pathInside(event: Event, surface: HTMLElement): PathNode[] {
  const path = event.composedPath();
  return path.slice(0, Math.max(0, path.indexOf(surface)));
}
