// A timeline on the wire. A saved timeline has six numbers that change in every tick, and most of
// them follow from the tick. Leaving those out keeps them out of every delta. No bit is lost.
import { loadValue, type SavedTimelineEntry, saveValue } from '../../sim/rules';
import { isBoolean, isNumber, isWhole, listOf, structOf } from '../wire';

/** A number, or the flag for a guess that equals it: false for the first guess, true for the second. */
type Guessed = number | boolean;

const isString = (value: unknown): value is string => typeof value === 'string';
/** A timeline that has never ticked has a timestamp of -Infinity. */
const isGuessed = (value: unknown): value is Guessed =>
  isBoolean(value) || isNumber(value) || value === -Infinity;

const TIMELINE = /* @__PURE__ */ structOf({
  parent: isNumber,
  name: isString,
  ticked: isBoolean,
  scale: isNumber,
  pauses: /* @__PURE__ */ listOf(isString),
  sequence: isWhole,
  count: isNumber,
  delta: isNumber,
  remainder: isNumber,
  time: isGuessed,
  timestamp: isGuessed,
  now: isGuessed,
  tickTime: isGuessed,
});

/** @param stepMs - The length of one of the game's ticks. */
export function packTimeline(saved: unknown, tick: number, stepMs: number): unknown {
  const [parent, name, timeline] = loadValue(saved) as SavedTimelineEntry;
  const { ticked, scale, pauses } = timeline;
  const [index, time, delta, timestamp, remainder] = timeline.counter;
  const [now, tickTime, sequence] = timeline.scheduler;
  const gameTime = tick * stepMs;
  const earlierTime = parent < 0 ? (tick - 1) * stepMs : time - delta;
  // A timeline that ticks stays the same number of ticks behind the game. A paused one keeps its
  // index.
  const count = ticked ? tick - index : index;
  const data = TIMELINE.toWire({
    parent,
    name,
    ticked,
    scale,
    pauses,
    sequence,
    count,
    delta,
    remainder,
    time: abbreviate(time, gameTime),
    timestamp: abbreviate(timestamp, gameTime),
    now: abbreviate(now, time, earlierTime),
    tickTime: abbreviate(tickTime, time),
  });
  return saveValue(data, () => false);
}

/**
 * Checks a timeline that came from another machine, and returns its saved form.
 *
 * @param place - Where the timeline stands in the list. Its parent must come before it.
 */
export function unpackTimeline(
  packed: unknown,
  place: number,
  tick: number,
  stepMs: number,
): unknown {
  const wire = loadValue(packed);
  if (!TIMELINE.accepts(wire)) throw new TypeError('a timeline is damaged');
  const data = TIMELINE.fromWire(wire);
  const { parent, name, ticked, scale, pauses, sequence, count, delta, remainder } = data;
  if (place ? !isWhole(parent) || parent >= place : parent !== -1) {
    throw new TypeError('a timeline has no parent');
  }
  const gameTime = tick * stepMs;
  const time = expand(data.time, gameTime);
  const earlierTime = parent < 0 ? (tick - 1) * stepMs : time - delta;
  const entry: SavedTimelineEntry = [
    parent,
    name,
    {
      counter: [
        ticked ? tick - count : count,
        time,
        delta,
        expand(data.timestamp, gameTime),
        remainder,
      ],
      ticked,
      scale,
      pauses,
      scheduler: [expand(data.now, time, earlierTime), expand(data.tickTime, time), sequence],
    },
  ];
  return saveValue(entry, () => false);
}

function abbreviate(value: number, first: number, second = first): Guessed {
  if (Object.is(value, first)) return false;
  return Object.is(value, second) || value;
}

function expand(value: Guessed, first: number, second = first): number {
  if (typeof value === 'number') return value;
  return value ? second : first;
}
