import { noop } from 'rxjs';
import { fail } from '../../internal/validate';
import { loopOf } from '../../loop/core';
import {
  type OutsideEntry,
  parseRecording,
  type Recording,
  ticksOfEntries,
} from '../../recording/format';
import { addFirstHold, RecordedWorld } from '../../recording/player';
import type { StepOptions } from '../../time/frames';
import {
  type InputScript,
  isScript,
  type ScheduledEvent,
  scheduleScript,
  type TestHarness,
} from '../harness';

/** What a check gives the game in each of its runs: a script, or a recording. */
export interface CheckInput {
  /** When each input event comes, in milliseconds from the start. */
  readonly times: readonly number[];
  readonly recording?: Recording;
  /** A recording's settings and length, which are the check's defaults. */
  readonly recorded?: { readonly settings: StepOptions; readonly duration: number };
  /** Prepares a run, before its game is built, and returns the events to send in that run. */
  schedule(harness: TestHarness, delayTicks: number): ScheduledEvent[];
}

/** Checks an `input` option. */
export function readCheckInput(call: string, input: InputScript | string): CheckInput {
  if (typeof input === 'string') return recordingInput(parseRecording(call, input));
  if (!isScript(input)) fail(call, 'input', 'an inputScript() or a recording', input);
  return {
    times: scheduleScript(input, noop).map(({ time }) => time),
    schedule: (harness, delayTicks) =>
      scheduleScript(input, ({ control, value }) => harness.send(control, value)).map((event) => ({
        ...event,
        time: event.time + delayTicks * harness.loop.step,
      })),
  };
}

/**
 * A recording without its frames. Each input event is stamped with the middle of its tick, and the
 * other entries come as their tick begins. Changes to the loop's own speed are left out, since they
 * only move ticks between frames.
 */
function recordingInput(recording: Recording): CheckInput {
  const { settings, entries, ticks } = recording;
  const { step, maxDelta } = settings;
  const input: { time: number; entry: OutsideEntry }[] = [];
  const othersByTick = new Map<number, OutsideEntry[]>();
  const loopPauses = new Set<string>();

  for (const [entry, tick] of ticksOfEntries(entries)) {
    if (tick >= ticks) continue;
    if (entry.kind === 'input') {
      // A press that came while the loop was paused never acted.
      const event = loopPauses.size ? { ...entry.event, alreadyDown: true } : entry.event;
      input.push({ time: (tick + 0.5) * step, entry: { ...entry, event, cause: undefined } });
    } else if (entry.kind !== 'speed' || entry.path.join() !== 'loop') {
      if (!othersByTick.has(tick)) othersByTick.set(tick, []);
      othersByTick.get(tick)!.push({ ...entry, cause: undefined });
    } else if (entry.change.kind !== 'scale') {
      loopPauses[entry.change.kind === 'pause' ? 'add' : 'delete'](entry.change.reason);
    }
  }

  return {
    times: input.map(({ time }) => time),
    recording,
    recorded: { settings: { step, maxDelta }, duration: Math.max(1, ticks) * step },
    schedule(harness, delayTicks) {
      const world = new RecordedWorld(loopOf(harness.loop), entries, (event) =>
        harness.sendEvent({ ...event, timeStamp: harness.now }),
      );
      giveInTicks(harness, world, (tick) => othersByTick.get(tick - delayTicks) ?? []);
      return input.map(({ time, entry }) => ({
        time: time + delayTicks * step,
        run: () => world.give(entry),
      }));
    },
  };
}

/**
 * Gives the game each entry as its tick begins. An entry comes earlier if that tick is waiting for a
 * job's result, and later if the game has yet to subscribe to its stream.
 */
function giveInTicks(
  harness: TestHarness,
  world: RecordedWorld,
  entriesOf: (tick: number) => readonly OutsideEntry[],
): void {
  const loop = loopOf(harness.loop);
  const givenAhead = new Set<OutsideEntry>();
  const due = new Set<OutsideEntry>();
  const giveDue = (): void => {
    for (const entry of due) if (!world.isEarly(entry) && due.delete(entry)) world.give(entry);
  };
  harness.beforeTick = () => {
    for (const entry of entriesOf(harness.tick!.index)) {
      if (!givenAhead.delete(entry)) due.add(entry);
    }
    giveDue();
  };
  loop.observers.add({ slotEnded: () => harness.tick && giveDue() });
  addFirstHold(loop, (isHeldByGame) => {
    for (const entry of entriesOf(loop.game.counter.index + 1)) {
      if (entry.kind !== 'emission' || givenAhead.has(entry) || world.isEarly(entry)) continue;
      if (!isHeldByGame()) break;
      givenAhead.add(entry);
      world.give(entry);
    }
    return undefined;
  });
}
