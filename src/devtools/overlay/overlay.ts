import { type MonoTypeOperatorFunction, Subscription } from 'rxjs';
import {
  fail,
  requireKnownOptions,
  requireOneOf,
  requirePositive,
  requireString,
} from '../../internal/validate';
import { type Loop, requireLoop } from '../../loop/core';
import { type GameImport, readGameImport } from '../../testing/test-writer';
import { networkView } from '../network';
import { createSlotStepper } from '../order';
import { Lanes, Playhead } from '../scrubber';
import { createElement } from '../widgets';
import { type Badge, createBadge } from './badge';
import { cornerTaps } from './corner-taps';
import { watchKeys } from './keys';
import { createPanel, type Panel } from './panel';
import { Pauses } from './pauses';
import { rerunProgress, watchRerun } from './rerun';
import { styleSheet } from './style';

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
  /**
   * What a copied test imports: the name of the function that makes the game from a loop and its
   * input, and that function's module. By default `createGame` from `./game`.
   */
  game?: GameImport;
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
   * Stops measuring and drawing, but goes on keeping the streams' marbles. The overlay's pauses
   * stay, so that a still scene can be looked at, and a small notice offers to resume them.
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
 * Puts a loop's recent past, frame times, slots and timelines on the page.
 *
 * @example
 * const overlay = createOverlay(loop, { visible: false });
 * hit$.pipe(overlay.tap('hits')).subscribe(explode);
 */
export function createOverlay(loop: Loop, options: OverlayOptions = {}): Overlay {
  const call = 'createOverlay';
  const runner = requireLoop(call, loop);
  requireKnownOptions(call, options, ['key', 'visible', 'button', 'parent', 'target', 'game']);
  const { key = 'Backquote', visible = true, button = visible, target = 1000 / 60 } = options;
  requireString(call, 'key', key);
  if (!KEY_CODE.test(key)) fail(call, 'key', 'a KeyboardEvent.code, such as "KeyO" or "F2"', key);
  requireOneOf(call, 'visible', visible, [true, false]);
  requireOneOf(call, 'button', button, [true, false]);
  requirePositive(call, 'target', target);
  const game = readGameImport(call, 'game', options.game);
  if (typeof document === 'undefined')
    throw new Error(`${call}: there is no document here; without one, use createProfiler`);
  const { parent = document.body ?? document.documentElement } = options;
  if (!(parent instanceof Element)) fail(call, 'parent', 'an element', parent);

  const teardown = new Subscription();
  const pauses = new Pauses();
  const lanes = new Lanes(runner, () => pauses.has(loop));
  const stepper = createSlotStepper(loop);
  const playhead = new Playhead(loop, {
    hold(): void {
      pauses.hold(loop);
      stepper.finish();
    },
    release: () => pauses.release(loop),
  });
  pauses.releasing$.subscribe((timeline) => timeline === loop && playhead.returnToPresent());
  const network = networkView(loop);
  const panel = createPanel({
    loop,
    network,
    stepper,
    lanes,
    playhead,
    pauses,
    target,
    game,
    close: hide,
  });
  const badge = createBadge({
    pauses,
    network,
    rerunProgress: () => rerunProgress(runner),
    hasButton: button,
    openPanel: showAndFocus,
  });
  const host = createElement('div', { 'data-tickstream-overlay': '' });
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [styleSheet(network.styles)];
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
    if (stepper.next) stepper.finish();
    playhead.dispose();
    lanes.dispose();
    network.dispose();
    pauses.releaseAll();
  });
  teardown.add(loop.disposed$.subscribe(() => teardown.unsubscribe()));
  switchTo(visible ? panel : badge);
  teardown.add(
    watchRerun(runner, {
      started(): void {
        // The badge shows the progress, since the panel's measuring would slow the rerun.
        current?.showing.unsubscribe();
        current = undefined;
        hide();
      },
      arrived(): void {
        showAndFocus();
        playhead.moveTo(playhead.newest);
      },
    }),
  );

  return {
    get visible(): boolean {
      return isVisible();
    },
    tap(name) {
      requireString('tap', 'name', name);
      return lanes.tap(name);
    },
    show,
    hide,
    toggle: () => (isVisible() ? hide() : show()),
    dispose: () => teardown.unsubscribe(),
  };
}
