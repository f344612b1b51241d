import type { Subscription } from 'rxjs';
import { fail } from '../../internal/validate';

/**
 * An element, such as a canvas. The type is structural, so that it compiles without the DOM's
 * types.
 */
export interface PageElement {
  getBoundingClientRect(): { left: number; top: number; width: number; height: number };
}

type PageEvents = WindowEventMap & DocumentEventMap;

/** The page's window. Node and workers have none. */
export function findWindow(): Window | undefined {
  return globalThis.document?.defaultView ?? undefined;
}

export function requireElement(call: string, element: PageElement): HTMLElement {
  const found = element as HTMLElement | undefined;
  if (!found?.ownerDocument?.defaultView) fail(call, 'element', "a page's element", element);
  return found;
}

/**
 * Listens until `owner` closes, in the capture phase, so that no handler below can hide an event.
 */
export function listen<Type extends keyof PageEvents>(
  owner: Subscription,
  target: EventTarget,
  type: Type,
  handle: (event: PageEvents[Type]) => void,
  { passive = false } = {},
): void {
  const options = { capture: true, passive };
  target.addEventListener(type, handle as EventListener, options);
  owner.add(() => target.removeEventListener(type, handle as EventListener, options));
}

/** Calls back when the window loses focus or is hidden, after which no release would arrive. */
export function onLeave(owner: Subscription, view: Window, leave: (event: Event) => void): void {
  listen(owner, view, 'blur', (event) => {
    if (event.target === view) leave(event);
  });
  listen(owner, view.document, 'visibilitychange', (event) => {
    if (view.document.hidden) leave(event);
  });
}
