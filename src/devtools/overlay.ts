import { type MonoTypeOperatorFunction, Subscription } from 'rxjs';
import { fail, requireOneOf, requirePositive, requireString } from '../internal/check';
import { requireKnownOptions } from '../internal/known-options';
import type { Loop } from '../loop';
import { requireLoop } from '../loop/loop-node';
import { watchKeys } from './overlay-keys';
import { createPanel } from './overlay-panel';
import { Pauses } from './overlay-pauses';
import { Taps } from './overlay-taps';

/** What every `KeyboardEvent.code` looks like, and no character that a key writes. */
const KEY_CODE = /^[A-Z][A-Za-z\d]+$/;

export interface OverlayOptions {
  /** The `KeyboardEvent.code` that shows and hides it; 'Backquote' by default. */
  key?: string;
  /** Whether it starts on show; true by default. */
  visible?: boolean;
  /** The element to add it to; the page's body by default. Typed by shape, for Node's sake. */
  parent?: { append(...nodes: never[]): void };
  /** The time that a frame should take, for the budget line; 1000 / 60 ms by default. */
  target?: number;
}

/** The panel that {@link createOverlay} puts on the page. */
export interface Overlay {
  readonly visible: boolean;
  /**
   * An operator that changes nothing, and draws what passes as a live marble diagram.
   * Subscriptions under one name share a diagram.
   *
   *     source                -a--b-|
   *     overlay.tap('hits')   -a--b-|
   */
  tap<T>(name: string): MonoTypeOperatorFunction<T>;
  show(): void;
  /** Stops measuring and drawing. Its pauses stay, so that a still scene can be looked at. */
  hide(): void;
  toggle(): void;
  /** Removes it and takes back its pauses, as the loop's disposal does. Taps go on passing values. */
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
  const node = requireLoop(call, loop);
  requireKnownOptions(call, options, ['key', 'visible', 'parent', 'target']);
  const { key = 'Backquote', visible = true, target = 1000 / 60 } = options;
  requireString(call, 'key', key);
  if (!KEY_CODE.test(key)) fail(call, 'key', 'a KeyboardEvent.code, such as "KeyO" or "F2"', key);
  requireOneOf(call, 'visible', visible, [true, false]);
  requirePositive(call, 'target', target);
  if (typeof document === 'undefined')
    throw new Error(`${call}: there is no document here; without one, use createProfiler`);
  const { parent = document.body ?? document.documentElement } = options;
  if (!(parent instanceof Element)) fail(call, 'parent', 'an element', parent);

  const life = new Subscription();
  const taps = new Taps();
  const pauses = new Pauses();
  const panel = createPanel({ loop: node, taps, pauses, target, close: hide });
  let showing: Subscription | undefined;

  function show(): void {
    if (!life.closed) showing ??= panel.open();
  }
  function hide(): void {
    showing?.unsubscribe();
    showing = undefined;
  }
  function toggle(): void {
    if (showing) hide();
    else show();
  }

  parent.append(panel.host);
  life.add(
    watchKeys(panel.host, key, () => {
      toggle();
      if (showing) panel.focus();
    }),
  );
  life.add(() => {
    hide();
    panel.host.remove();
    taps.dispose();
    pauses.releaseAll();
  });
  life.add(loop.disposed$.subscribe(() => life.unsubscribe()));
  if (visible) show();

  return {
    get visible(): boolean {
      return !!showing;
    },
    tap: (name) => taps.tap(name),
    show,
    hide,
    toggle,
    dispose: () => life.unsubscribe(),
  };
}
