import { defer, Observable, takeUntil } from 'rxjs';
import { requireKnownOptions, requireOneOf, requireWhole } from '../../internal/validate';
import { requireTimeSource, runnerOf, type TimeSource } from '../../loop/core';
import { tickSlot } from '../../loop/schedule';
import type { ControlEvent } from '../controls';
import { asDevice } from './device';
import { numberPadControl, PAD_CONNECTED, parsePadControl } from './numbered-pads';
import { PadReader, type ReportValue } from './pad-reader';
import { findWindow, listen, onLeave } from './page';

/** A longer gap between polls tells nothing of where an axis was meanwhile. */
const MAX_POLL_GAP_MS = 100;

export interface GamepadOptions {
  /** The `Gamepad.index` of the one pad to read. By default all of them act as one. */
  index?: number;
  /**
   * Keeps the pads apart, as `createLocalPlayers` needs: 'PadA' of the pad with index 1 is sent as
   * 'Pad1A'. 'Pad1Connected' is 0 once that pad is unplugged. Until then it numbers the pad's model,
   * from 1 in the order in which the models were found.
   */
  numbered?: boolean;
}

/**
 * Emits the changes of the gamepads' buttons and sticks. The pads are polled at the start of each
 * frame, paused or not, and the stream completes with `time`. Completion, an unplugged pad and a
 * loss of focus release the held controls. An untouched pad emits nothing, even if its pedals or
 * triggers rest off centre. Without the Gamepad API the stream is empty.
 *
 * @example
 * const second = createActions(world, controls, { input: gamepads(world, { index: 1 }) });
 */
export function gamepads(time: TimeSource, options: GamepadOptions = {}): Observable<ControlEvent> {
  const node = requireTimeSource('gamepads', time);
  requireKnownOptions('gamepads', options, ['index', 'numbered']);
  const { index, numbered = false } = options;
  requireOneOf('gamepads', 'numbered', numbered, [true, false]);
  if (index !== undefined) requireWhole('gamepads', 'index', index, 0);

  const frame$ = defer(() =>
    runnerOf(node).real.ticks(tickSlot('gamepads', { phase: 'input', order: -2 })),
  );
  const poll$ = frame$.pipe(takeUntil(node.disposal.at('release')));
  return asDevice(pollGamepads(poll$, { index, numbered }));
}

/** Polls the gamepads for changes: at once, and at each value of `poll$` until that completes. */
export function pollGamepads(
  poll$: Observable<{ timestamp: number }>,
  options: GamepadOptions = {},
): Observable<ControlEvent> {
  return new Observable<ControlEvent>((subscriber) => {
    if (!globalThis.navigator?.getGamepads) return subscriber.complete();
    let known = new Map<string, number>();
    let isAway = false;
    let polledAt = Infinity;
    const readPads = createPadsReader(options);

    const poll = (alreadyDown: boolean, elapsedMs = 0): void => {
      const before = known;
      const now = (known = isAway ? connectionsIn(before) : readPads(elapsedMs));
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
      next: ({ timestamp }) => {
        poll(false, Math.min(Math.max(0, timestamp - polledAt), MAX_POLL_GAP_MS));
        polledAt = timestamp;
      },
      complete: () => {
        // Actions that outlive this stream would hold its controls for ever.
        for (const control of known.keys()) subscriber.next({ control, value: 0 });
        subscriber.complete();
      },
      error: (error: unknown) => subscriber.error(error),
    });
  });
}

/** A loss of focus releases the controls, but unplugs no pad. */
function connectionsIn(values: ReadonlyMap<string, number>): Map<string, number> {
  return new Map([...values].filter(([name]) => parsePadControl(name)?.control === PAD_CONNECTED));
}

/**
 * Makes a function that reads the controls that are not at rest. Of several pads that act as one,
 * the one that is pushed furthest counts.
 */
function createPadsReader({
  index,
  numbered,
}: GamepadOptions): (elapsedMs: number) => Map<string, number> {
  const models: string[] = [];
  let readers = new Map<string, PadReader>();
  return (elapsedMs) => {
    const values = new Map<string, number>();
    const report = (control: string, value: number): void => {
      if (Math.abs(value) > Math.abs(values.get(control) ?? 0)) values.set(control, value);
    };
    // An unplugged pad is forgotten, since another may get its index.
    const earlier = readers;
    readers = new Map();
    for (const pad of listPads()) {
      if (!pad || pad.connected === false || (index !== undefined && pad.index !== index)) continue;
      const key = `${pad.index} ${pad.id}`;
      const reader = earlier.get(key) ?? new PadReader();
      readers.set(key, reader);
      if (!numbered) {
        reader.read(pad, elapsedMs, report);
        continue;
      }
      const reportNumbered: ReportValue = (control, value) =>
        report(numberPadControl(pad.index, control), value);
      if (!models.includes(pad.id)) models.push(pad.id);
      reportNumbered(PAD_CONNECTED, models.indexOf(pad.id) + 1);
      reader.read(pad, elapsedMs, reportNumbered);
    }
    return values;
  };
}

export function listPads(): readonly (Gamepad | null)[] {
  try {
    return globalThis.navigator?.getGamepads?.() ?? [];
  } catch (error) {
    // A frame whose permissions policy forbids gamepads has none.
    if ((error as Error).name === 'SecurityError') return [];
    throw error;
  }
}
