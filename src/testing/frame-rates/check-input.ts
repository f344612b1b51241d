import { noop } from 'rxjs';
import { fail } from '../../internal/validate';
import { loopOf, type LoopRunner } from '../../loop/core';
import {
  type Entry,
  isInnerSpeed,
  isTick,
  type OutsideEntry,
  parseRecording,
  type Recording,
  ticksOfEntries,
} from '../../recording/format';
import { addFirstHold, RecordedWorld } from '../../recording/player';
import { type StepOptions, TOLERANCE_MS } from '../../time/frames';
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
 * only move ticks between frames, and so are those from inside the loop, which the check is to judge.
 */
function recordingInput(recording: Recording): CheckInput {
  const { settings, entries, ticks } = recording;
  const { step, maxDelta } = settings;
  const input: { time: number; entry: OutsideEntry; original: OutsideEntry }[] = [];
  const othersByTick = new Map<number, OutsideEntry[]>();
  const waitsByTick = waitsOf(entries);
  const loopPauses = new Set<string>();

  for (const [entry, tick] of ticksOfEntries(entries)) {
    if (tick >= ticks || isInnerSpeed(entry)) continue;
    if (entry.kind === 'input') {
      // A press that came while the loop was paused never acted.
      const event = loopPauses.size ? { ...entry.event, alreadyDown: true } : entry.event;
      input.push({
        time: (tick + 0.5) * step,
        entry: { ...entry, event, cause: undefined },
        original: entry,
      });
    } else if (entry.kind !== 'speed' || entry.path.join() !== 'loop') {
      if (!othersByTick.has(tick)) othersByTick.set(tick, []);
      othersByTick.get(tick)!.push(entry);
    } else if (entry.change.kind !== 'scale') {
      loopPauses[entry.change.kind === 'pause' ? 'add' : 'delete'](entry.change.reason);
    }
  }

  return {
    times: input.map(({ time }) => time),
    recording,
    recorded: { settings: { step, maxDelta }, duration: Math.max(1, ticks) * step },
    schedule(harness, delayTicks) {
      const world = new RecordedWorld(loopOf(harness.loop), entries, {
        sendInput: (event) => harness.sendEvent({ ...event, timeStamp: harness.now }),
        isShifted: delayTicks > 0,
      });
      giveInTicks(harness, world, othersByTick, waitsByTick, delayTicks);
      return input.map(({ time, entry, original }) => ({
        time: time + delayTicks * step,
        run: () => world.give(entry, original),
      }));
    },
  };
}

/**
 * Gives the game each entry as its tick begins. An entry comes earlier if that tick is waiting for a
 * job's result, and later if the game has yet to subscribe to its stream. A job that timed out
 * in the recording does so at once.
 */
function giveInTicks(
  harness: TestHarness,
  world: RecordedWorld,
  entriesByTick: ReadonlyMap<number, readonly OutsideEntry[]>,
  waitsByTick: ReadonlyMap<number, readonly number[]>,
  delayTicks: number,
): void {
  const loop = loopOf(harness.loop);
  const givenAhead = new Set<OutsideEntry>();
  const due = new Set<OutsideEntry>();
  const give = (entry: OutsideEntry): void => world.give({ ...entry, cause: undefined }, entry);
  const giveDue = (): void => {
    for (const entry of due) if (!world.isEarly(entry) && due.delete(entry)) give(entry);
  };
  harness.beforeTick = () => {
    for (const entry of entriesByTick.get(harness.tick!.index - delayTicks) ?? []) {
      if (!givenAhead.delete(entry)) due.add(entry);
    }
    giveDue();
  };
  loop.observers.add({ slotEnded: () => harness.tick && giveDue() });
  addFirstHold(loop, (isHeldByGame) => {
    const next = loop.game.counter.index + 1;
    // A job that input has started is delayed with the input, and any other job is not.
    for (let tick = next - delayTicks; tick <= next; tick++) {
      for (const entry of entriesByTick.get(tick) ?? []) {
        if (entry.kind !== 'emission' || givenAhead.has(entry) || world.isEarly(entry)) continue;
        if (!isHeldByGame()) break;
        givenAhead.add(entry);
        give(entry);
      }
    }
    for (const tick of new Set([next - delayTicks, next])) {
      waitOut(loop, waitsByTick.get(tick) ?? [], isHeldByGame);
    }
    return undefined;
  });
}

/** For each tick that was held, the deltas of the frames since the tick before it. */
function waitsOf(entries: readonly Entry[]): Map<number, number[]> {
  const waits = new Map<number, number[]>();
  let tick = 0;
  let deltas: number[] = [];
  for (const entry of entries) {
    if (entry.kind === 'frame') deltas.push(entry.delta);
    else if (entry.kind === 'hold' || entry.kind === 'held step') waits.set(tick, deltas);
    else if (isTick(entry)) [tick, deltas] = [tick + 1, []];
  }
  return waits;
}

/**
 * Shows the game's holds the real time for which a tick waited, and then takes that time back. Real
 * frames would drop game time, and so move all later input to other ticks.
 */
function waitOut({ real }: LoopRunner, deltas: readonly number[], isHeld: () => boolean): void {
  const { time } = real.counter;
  for (const delta of deltas) {
    if (!isHeld()) break;
    real.counter.time += delta + TOLERANCE_MS;
  }
  if (deltas.length) isHeld();
  real.counter.time = time;
}
