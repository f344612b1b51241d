import { defer, Observable, takeUntil } from 'rxjs';
import { requireWhole } from '../internal/check';
import { requireKnownOptions } from '../internal/known-options';
import { requireTimeSource } from '../loop/time-node';
import type { TimeSource } from '../loop/types';
import type { ControlEvent } from './control-event';
import { padAxis, padButton } from './control-names';
import { asDevice } from './device';
import { findWindow, listen, onLeave } from './page';
import { realTimeOf } from '../loop/roots';

export interface GamepadOptions {
  /** The `Gamepad.index` of the one pad to read. By default all of them act as one. */
  index?: number;
}

/**
 * Changes of the gamepads' buttons and sticks. It reads them at the start of each frame, paused
 * or not, and completes with `time`. A pad that is unplugged, or a page that loses focus, lets go
 * of everything. Without the Gamepad API it is empty.
 *
 * @example
 * const second = createActions(world, controls, { input: gamepads(world, { index: 1 }) });
 */
export function gamepads(time: TimeSource, options: GamepadOptions = {}): Observable<ControlEvent> {
  const node = requireTimeSource('gamepads', time);
  requireKnownOptions('gamepads', options, ['index']);
  const { index } = options;
  if (index !== undefined) requireWhole('gamepads', 'index', index, 0);

  const frame$ = defer(() =>
    realTimeOf(node).ticks({ name: 'gamepads', phase: 'input', order: -2 }),
  );
  return asDevice(pollGamepads(frame$, index).pipe(takeUntil(node.disposal.at('release'))));
}

/** The gamepads' changes, looked for at once and at each value of `poll$`. */
export function pollGamepads(poll$: Observable<unknown>, index?: number): Observable<ControlEvent> {
  return new Observable<ControlEvent>((subscriber) => {
    if (!globalThis.navigator?.getGamepads) return subscriber.complete();
    let known = new Map<string, number>();
    let isAway = false;

    const poll = (alreadyDown = false): void => {
      const before = known;
      const now = (known = isAway ? new Map<string, number>() : readPads(index));
      for (const control of before.keys()) {
        if (!now.has(control)) subscriber.next({ control, value: 0 });
      }
      for (const [control, value] of now) {
        if (value === before.get(control)) continue;
        subscriber.next({ control, value, ...(alreadyDown && { alreadyDown }) });
      }
    };

    const view = findWindow();
    if (view) {
      const setAway = (away: boolean): void => {
        if (away === isAway) return;
        isAway = away;
        poll(true);
      };
      onLeave(subscriber, view, () => setAway(true));
      listen(subscriber, view, 'focus', () => setAway(false));
      listen(subscriber, view.document, 'visibilitychange', () => setAway(view.document.hidden));
    }
    poll(true);
    return poll$.subscribe({
      next: () => poll(),
      error: (error: unknown) => subscriber.error(error),
    });
  });
}

/** The controls that are not at rest. Of several pads, the one that is pushed furthest counts. */
function readPads(index: number | undefined): Map<string, number> {
  const values = new Map<string, number>();
  const note = (control: string, value: number): void => {
    if (Math.abs(value) > Math.abs(values.get(control) ?? 0)) values.set(control, value);
  };
  for (const pad of listPads()) {
    if (!pad || pad.connected === false || (index !== undefined && pad.index !== index)) continue;
    pad.buttons.forEach(({ value, pressed }, i) => {
      note(padButton(i), value || Number(pressed));
    });
    pad.axes.forEach((value, i) => {
      note(padAxis(i), i === 1 || i === 3 ? -value : value);
    });
  }
  return values;
}

function listPads(): readonly (Gamepad | null)[] {
  try {
    return navigator.getGamepads();
  } catch (error) {
    // A frame whose permissions policy forbids gamepads has none.
    if ((error as Error).name === 'SecurityError') return [];
    throw error;
  }
}
