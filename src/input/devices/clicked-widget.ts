import type { Subscription } from 'rxjs';
import { listen } from './page';
import { clickedWidgetOf, innermostTarget } from './widgets';

// Each page's clicked widget is kept between subscriptions, since a click on "Restart" may outlast
// one level's keyboard.
const clickedWidgets = /* @__PURE__ */ new WeakMap<Document, WeakRef<EventTarget>>();

/**
 * Follows which widget has the focus only because it was clicked or tapped, until `owner` closes.
 * `:focus-visible` cannot tell, because browsers switch it on at the first key press.
 *
 * @returns A function to call with every keydown, which returns whether the key goes to such a
 * widget.
 */
export function watchClickedWidget(
  owner: Subscription,
  view: Window,
): (event: KeyboardEvent) => boolean {
  const page = view.document;
  const isClicked = (target: unknown): boolean => clickedWidgets.get(page)?.deref() === target;
  const remember = (event: MouseEvent): void => {
    const widget = clickedWidgetOf(event);
    if (widget) clickedWidgets.set(page, new WeakRef(widget));
  };

  // The click on "Play" comes before the game listens, and leaves its button without a focus ring.
  const focused = focusedElementOf(page);
  if (focused?.matches(':focus:not(:focus-visible)'))
    clickedWidgets.set(page, new WeakRef(focused));

  listen(owner, view, 'pointerdown', remember);
  // A label focuses its field at the click. A click made with a key has a `detail` of 0.
  listen(owner, view, 'click', (event) => {
    if (event.detail > 0) remember(event);
  });
  listen(owner, view, 'focusout', (event) => {
    const target = innermostTarget(event);
    // When the whole window loses the focus, the element stays active, and gets it back later.
    if (isClicked(target) && focusedElementOf(page) !== target) clickedWidgets.delete(page);
  });

  return (event) => {
    // Focus events do not leave a shadow root, and Safari does not focus a clicked button at all.
    if (!isClicked(innermostTarget(event))) clickedWidgets.delete(page);
    return clickedWidgets.has(page);
  };
}

function focusedElementOf(page: Document): Element | null {
  let focused = page.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}
