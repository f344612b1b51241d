import type { Observable } from 'rxjs';
import {
  requireKnownOptions,
  requireObject,
  requireObservable,
  requireOneOf,
} from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import type { ControlEvent } from '../controls';
import { gamepads, isDevice, pageDevices } from '../devices';
import type { Actions } from './actions';
import type { Binding, Bindings } from './bindings';
import { LiveActions, readActionBinding } from './live-actions';
import { SavedBindings } from './saved-bindings';

export interface ActionsOptions {
  /**
   * The source of control events. By default it is the keyboard, the pointer anywhere on the page,
   * and all gamepads.
   */
  input?: Observable<ControlEvent>;
  /** Whether bound controls are kept from scrolling, dragging or opening a menu; true by default. */
  preventDefault?: boolean;
  /**
   * The player's bindings, to load over the defaults: a text from `actions.save()` or from
   * `JSON.stringify(actions.bindings)`. `null` means none, and a damaged text throws.
   */
  saved?: string | null;
}

/**
 * Subscribes to the input, and computes each tick's actions in the slot 'actions' of the 'input'
 * phase. Make the actions once, on a timeline that outlives the levels, and read them with
 * `withActions`. A button that goes down during a pause is `held` afterwards, but never `pressed`.
 * The same is true for a reader on a paused timeline below `time`.
 *
 * With the default input or a single device, a near miss such as 'w' for 'KeyW' is refused. Any
 * other input may send controls of your own, so there every name is allowed.
 *
 * @example
 * const actions = createActions(world, { jump: button(['Space', 'PadA']) });
 * world.tick$.pipe(withActions(actions), filter(([, { jump }]) => jump.pressed));
 */
export function createActions<B extends Bindings<B>>(
  time: TimeSource,
  bindings: B,
  options: ActionsOptions = {},
): Actions<B> {
  const node = requireTimeSource('createActions', time);
  requireObject('createActions', 'bindings', bindings);
  requireKnownOptions('createActions', options, ['input', 'preventDefault', 'saved']);
  const { input = pageDevices(gamepads(time)), preventDefault = true } = options;
  requireObservable('createActions', 'input', input);
  requireOneOf('createActions', 'preventDefault', preventDefault, [true, false]);

  const onlyDevices = isDevice(input);
  const checked = Object.entries<Binding>(bindings).map(
    ([name, binding]) =>
      [name, readActionBinding('createActions', name, binding, onlyDevices)] as const,
  );

  const saved = new SavedBindings(new Map(checked), options.saved);
  const actions = new LiveActions<B>(node, saved, onlyDevices);
  actions.connect(input, preventDefault);
  return actions;
}
