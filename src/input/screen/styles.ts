import type { Subscription } from 'rxjs';
import { requireKnownOptions, requireOneOf } from '../../internal/validate';
import { SCREEN_CONTROL_ATTRIBUTE } from '../devices';

export interface ScreenControlOptions {
  /**
   * Whether the element gets a plain, round look; true by default. Any selector of your own
   * overrides that look.
   */
  styled?: boolean;
}

const HELD_ATTRIBUTE = 'data-held';

/** Inline, since a control does not work without these, whatever the page's own rules say. */
const REQUIRED_STYLES = {
  'touch-action': 'none',
  '-webkit-user-select': 'none',
  'user-select': 'none',
  '-webkit-touch-callout': 'none',
  '-webkit-tap-highlight-color': 'transparent',
};

/** The plain look. `:where` has no specificity, so the page's own rules win. */
const DEFAULT_LOOK = `
:where([data-screen-control=stick], [data-screen-control=button]):where(:not([hidden])) {
  display: grid; place-items: center; box-sizing: border-box; width: 4.5rem; aspect-ratio: 1;
  padding: 0; border: 2px solid #fff9; border-radius: 50%; background: #0005; color: #fff;
  font: 600 0.875rem system-ui, sans-serif; cursor: pointer; pointer-events: auto;
}
:where([data-screen-control=stick]:not([hidden])) { width: 8rem; }
:where([data-screen-control=button][data-held]) { background: #888b; }
:where([data-screen-control=stick])::after {
  content: ''; width: 40%; aspect-ratio: 1; border-radius: 50%; background: #fffb;
  translate: calc(var(--x, 0) * 80%) calc(var(--y, 0) * -80%);
}`;

/** Checks a control's options, and returns whether it is styled. */
export function readStyled(call: string, options: ScreenControlOptions): boolean {
  requireKnownOptions(call, options, ['styled']);
  const { styled = true } = options;
  requireOneOf(call, 'styled', styled, [true, false]);
  return styled;
}

/**
 * Makes an element a control until `owner` closes. When its last subscription ends, the element is
 * as it was before.
 *
 * @param look - Which of the plain looks it gets, if any.
 */
export function dress(
  owner: Subscription,
  element: HTMLElement,
  look: 'stick' | 'button' | undefined,
): void {
  const page = element.ownerDocument;
  share(owner, element, () => markAsControl(element));
  if (!look) return;
  element.setAttribute(SCREEN_CONTROL_ATTRIBUTE, look);
  const node = element.getRootNode();
  const root = node instanceof page.defaultView!.ShadowRoot ? node : page;
  share(owner, root, () => adoptLook(root, page));
}

export function showHeld(element: HTMLElement, isHeld: boolean): void {
  element.toggleAttribute(HELD_ATTRIBUTE, isHeld);
}

export function showTilt({ style }: HTMLElement, x: number, y: number): void {
  style.setProperty('--x', String(x));
  style.setProperty('--y', String(y));
}

/** @returns A function that undoes the marks, and what `showHeld` and `showTilt` have done. */
function markAsControl(element: HTMLElement): () => void {
  const { style } = element;
  const hadStyle = element.hasAttribute('style');
  const before = [...Object.keys(REQUIRED_STYLES), '--x', '--y'].map(
    (name) => [name, style.getPropertyValue(name), style.getPropertyPriority(name)] as const,
  );
  for (const [name, value] of Object.entries(REQUIRED_STYLES)) style.setProperty(name, value);
  element.setAttribute(SCREEN_CONTROL_ATTRIBUTE, '');

  return () => {
    for (const [name, value, priority] of before) style.setProperty(name, value, priority);
    if (!hadStyle && !element.getAttribute('style')) element.removeAttribute('style');
    element.removeAttribute(SCREEN_CONTROL_ATTRIBUTE);
    element.removeAttribute(HELD_ATTRIBUTE);
  };
}

/** Unlike a `<style>`, an adopted sheet passes a strict content security policy. */
function adoptLook(root: Document | ShadowRoot, page: Document): () => void {
  const sheet = new page.defaultView!.CSSStyleSheet();
  sheet.replaceSync(DEFAULT_LOOK);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return () => {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  };
}

const changes = /* @__PURE__ */ new WeakMap<Node, { owners: number; undo: () => void }>();

/** Changes a node for its first owner, and undoes the change when its last owner has closed. */
function share(owner: Subscription, node: Node, change: () => () => void): void {
  const shared = changes.get(node) ?? { owners: 0, undo: change() };
  changes.set(node, shared);
  shared.owners++;
  owner.add(() => {
    if (--shared.owners) return;
    changes.delete(node);
    shared.undo();
  });
}
