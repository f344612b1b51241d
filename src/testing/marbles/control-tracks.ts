import { isRelative } from '../../input/controls';
import { type Entry, ticksOfEntries } from '../../recording/format';

/** What one control did in a stretch of a recording. */
export interface Track {
  readonly control: string;
  /** The control's value before the stretch. */
  readonly start: number;
  /** The values of each tick's events. */
  readonly columns: readonly number[][];
}

export function restingTrack(control: string, width: number, start = 0): Track {
  return { control, start, columns: Array.from({ length: width }, () => []) };
}

/** The tracks of the controls that are held or changed in the `width` ticks from `firstTick` on. */
export function tracksOf(
  entries: readonly Entry[],
  firstTick: number,
  width: number,
): Map<string, Track> {
  const starts = new Map<string, number>();
  const tracks = new Map<string, Track>();
  const trackOf = (control: string): Track => {
    if (!tracks.has(control))
      tracks.set(control, restingTrack(control, width, starts.get(control)));
    return tracks.get(control)!;
  };
  for (const [entry, tick] of ticksOfEntries(entries)) {
    // Actions leave out an event whose value is not finite.
    if (entry.kind !== 'input' || !Number.isFinite(entry.event.value)) continue;
    const { control, value } = entry.event;
    if (tick >= firstTick + width) break;
    if (tick >= firstTick) trackOf(control).columns[tick - firstTick]!.push(value);
    else if (!isRelative(control)) starts.set(control, value);
  }
  for (const [control, start] of starts) if (start) trackOf(control);
  return tracks;
}

/** A control's value in each tick: the sum of a relative control's moves, or else the latest value. */
export function levelsOf({ control, start, columns }: Track): number[] {
  if (isRelative(control))
    return columns.map((moves) => moves.reduce((sum, move) => sum + move, 0));
  let level = start;
  return columns.map((values) => (level = values.at(-1) ?? level));
}

/** The values with which a key goes down (1) and up (0) in each tick. Repeats are left out. */
export function edgesOf({ start, columns }: Track): number[][] {
  let isDown = !!start;
  return columns.map((values) =>
    values.flatMap((value) => (isDown === !!value ? [] : Number((isDown = !isDown)))),
  );
}
