import { type MonoTypeOperatorFunction, Subscription } from 'rxjs';
import {
  fail,
  requireKnownOptions,
  requireOneOf,
  requirePositive,
  requireString,
} from '../../internal/validate';
import { type Loop, requireLoop } from '../../loop/core';
import { createElement } from '../widgets';
import { type Badge, createBadge } from './badge';
import { cornerTaps } from './corner-taps';
import { watchKeys } from './keys';
import { createPanel, type Panel } from './panel';
import { Pauses } from './pauses';
import { styleSheet } from './style';
import { Taps } from './taps';

/** Matches the form of every `KeyboardEvent.code`, and no character that a key types. */
const KEY_CODE = /^[A-Z][A-Za-z\d]+$/;

export interface OverlayOptions {
  /** The `KeyboardEvent.code` that shows and hides the overlay; 'Backquote' by default. */
  key?: string;
  /** Whether the overlay is visible at the start; true by default. */
  visible?: boolean;
  /**
   * Whether a touch screen shows a button that opens the hidden overlay; the same as `visible` by
   * default. Tapping the four corners, clockwise from the top right, opens it either way.
   */
  button?: boolean;
  /**
   * The element that holds the overlay; the page's body by default. The type is structural, so that
   * it compiles without the DOM's types.
   */
  parent?: { append(...nodes: never[]): void };
  /** The time that a frame should take, for the budget line; 1000 / 60 ms by default. */
  target?: number;
}

/** The panel that {@link createOverlay} puts on the page. */
export interface Overlay {
  readonly visible: boolean;
  /**
   * An operator that passes a stream through unchanged, and draws it as a live marble diagram.
   * Subscriptions under one name share a diagram.
   *
   *     source                -a--b-|
   *     overlay.tap('hits')   -a--b-|
   */
  tap<T>(name: string): MonoTypeOperatorFunction<T>;
  show(): void;
  /**
   * Stops measuring and drawing. The overlay's pauses stay, so that a still scene can be looked at,
   * and a small notice offers to resume them.
   */
  hide(): void;
  toggle(): void;
  /**
   * Removes the overlay and releases its pauses, as the loop's disposal does. Tapped streams go on
   * passing values.
   */
  dispose(): void;
}

/**
 * Puts a loop's frame times, slots, timelines and tapped streams on the page.
 *
 * @example
 * const overlay = createOverlay(loop, { visible: false });
 * hit$.pipe(overlay.tap('hits')).subscribe(explode);
 */
export function createOverlay(loop: Loop, options: OverlayOptions = {}): Overlay {
  const call = 'createOverlay';
  requireLoop(call, loop);
  requireKnownOptions(call, options, ['key', 'visible', 'button', 'parent', 'target']);
  const { key = 'Backquote', visible = true, button = visible, target = 1000 / 60 } = options;
  requireString(call, 'key', key);
  if (!KEY_CODE.test(key)) fail(call, 'key', 'a KeyboardEvent.code, such as "KeyO" or "F2"', key);
  requireOneOf(call, 'visible', visible, [true, false]);
  requireOneOf(call, 'button', button, [true, false]);
  requirePositive(call, 'target', target);
  if (typeof document === 'undefined')
    throw new Error(`${call}: there is no document here; without one, use createProfiler`);
  const { parent = document.body ?? document.documentElement } = options;
  if (!(parent instanceof Element)) fail(call, 'parent', 'an element', parent);

  const teardown = new Subscription();
  const taps = new Taps();
  const pauses = new Pauses();
  const panel = createPanel({ loop, taps, pauses, target, close: hide });
  const badge = createBadge({ pauses, hasButton: button, openPanel: showAndFocus });
  const host = createElement('div', { 'data-tickstream-overlay': '' });
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [styleSheet()];
  root.append(panel.element, badge.element);
  /** The panel or the badge, whichever is on the page. */
  let current: { view: Panel | Badge; showing: Subscription } | undefined;

  function switchTo(view: Panel | Badge): void {
    if (teardown.closed || current?.view === view) return;
    current?.showing.unsubscribe();
    current = { view, showing: view.open() };
  }
  function isVisible(): boolean {
    return current?.view === panel;
  }
  function show(): void {
    switchTo(panel);
  }
  function hide(): void {
    switchTo(badge);
  }
  function showAndFocus(): void {
    if (isVisible()) return;
    show();
    panel.focus();
  }

  parent.append(host);
  teardown.add(watchKeys(host, key, () => (isVisible() ? hide() : showAndFocus())));
  teardown.add(cornerTaps().subscribe(show));
  teardown.add(() => {
    current?.showing.unsubscribe();
    current = undefined;
    host.remove();
    taps.dispose();
    pauses.releaseAll();
  });
  teardown.add(loop.disposed$.subscribe(() => teardown.unsubscribe()));
  switchTo(visible ? panel : badge);

  return {
    get visible(): boolean {
      return isVisible();
    },
    tap(name) {
      requireString('tap', 'name', name);
      return taps.tap(name);
    },
    show,
    hide,
    toggle: () => (isVisible() ? hide() : show()),
    dispose: () => teardown.unsubscribe(),
  };
}
