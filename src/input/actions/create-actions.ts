import { EMPTY, merge, type Observable } from 'rxjs';
import {
  requireKnownOptions,
  requireObject,
  requireObservable,
  requireOneOf,
} from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import type { ControlEvent } from '../controls';
import { asDevice, findWindow, gamepads, isDevice, keyboard, pointer } from '../devices';
import type { ActionState, Bindings } from './bindings';
import { LiveActions } from './live-actions';

export interface ActionsOptions {
  /** By default the keyboard, the pointer anywhere on the page, and all gamepads. */
  input?: Observable<ControlEvent>;
  /** Whether bound controls are kept from scrolling, dragging or opening a menu; true by default. */
  preventDefault?: boolean;
}

/** What the player is doing, worked out once a tick for all its readers. */
export interface Actions<B extends Bindings<B>> {
  /**
   * The state in this tick, as `withActions` gives it to the running timeline. Between ticks it is
   * the latest tick's. In a pause it has no edges.
   */
  readonly current: ActionState<B>;
  /** The bindings now, as plain data to save. */
  readonly bindings: B;
  /** Gives an action another binding of the same kind, from the next tick. */
  rebind<Name extends keyof B & string>(name: Name, binding: B[Name]): void;
  /** Lets go of the input, and leaves every action at rest. Its timeline's disposal does too. */
  dispose(): void;
}

/**
 * Follows the input from now on, and gives each tick its state, in the slot 'actions' of the
 * 'input' phase. Make it once, on a timeline that outlives the levels, and read it with
 * `withActions`. What is pressed during a pause is held afterwards, but never `pressed`, and
 * that holds for a reader on a paused timeline below `time` too.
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
  requireKnownOptions('createActions', options, ['input', 'preventDefault']);
  const { input = pageDevices(time), preventDefault = true } = options;
  requireObservable('createActions', 'input', input);
  requireOneOf('createActions', 'preventDefault', preventDefault, [true, false]);

  const actions = new LiveActions(node, bindings, isDevice(input));
  actions.connect(input, preventDefault);
  return actions;
}

function pageDevices(time: TimeSource): Observable<ControlEvent> {
  const page = findWindow()?.document.documentElement;
  return asDevice(merge(keyboard(), page ? pointer(page) : EMPTY, gamepads(time)));
}
