import { isRelative, POINTER_AXES } from '../../input/controls';
import type { Entry } from '../../recording/format';
import { drawAxis, drawKey, drawStick, restingTrack, type Track, tracksOf } from '../marbles';
import type { DrawnRow } from './diagram-text';
import type { Stretch } from './test-options';

/** The devices' controls that are axes, even if a stretch has them only at 0 and 1. */
const DEVICE_AXIS = /^Pad\d*((Left|Right)[XY]|Axis\d+)$/;
const DEVICE_STICK = /^(Pad\d*(Left|Right)|Mouse)[XY]$/;

/**
 * A row for each control that is held or changed in the stretch. The pointer's position gets none:
 * it is never at rest, and tenths of the element say too little.
 */
export function drawInput(
  entries: readonly Entry[],
  { from, to }: Stretch,
): { rows: DrawnRow[]; hasPointer: boolean } {
  const width = to - from + 1;
  const tracks = tracksOf(entries, from, width);
  const hasPointer = POINTER_AXES.filter((control) => tracks.delete(control)).length > 0;
  // No row can name the empty control, which no action can be bound to either.
  tracks.delete('');
  const trackOf = (control: string): Track => tracks.get(control) ?? restingTrack(control, width);

  const rows: DrawnRow[] = [];
  const sticks = new Set<string>();
  for (const [control, track] of tracks) {
    const stick = stickOf(control, tracks);
    if (stick === undefined) {
      if (isAnalogue(track)) rows.push({ kind: 'axis', name: control, columns: drawAxis(track) });
      else rows.push({ kind: 'key', name: control, columns: drawKey(track) });
    } else if (!sticks.has(stick)) {
      sticks.add(stick);
      const columns = drawStick(trackOf(`${stick}X`), trackOf(`${stick}Y`));
      rows.push({ kind: 'stick', name: stick, columns });
    }
  }
  return { rows: rows.filter(({ columns }) => columns.some(({ length }) => length)), hasPointer };
}

/** The stick that a control is half of. A stick of the user's own needs both halves to be analogue. */
function stickOf(control: string, tracks: ReadonlyMap<string, Track>): string | undefined {
  if (!/.[XY]$/.test(control)) return undefined;
  const name = control.slice(0, -1);
  const halves = [tracks.get(`${name}X`), tracks.get(`${name}Y`)];
  const isStick = DEVICE_STICK.test(control) || halves.every((half) => half && isAnalogue(half));
  return isStick ? name : undefined;
}

function isAnalogue({ control, start, columns }: Track): boolean {
  const values = [start, ...columns.flat()];
  return (
    isRelative(control) || DEVICE_AXIS.test(control) || values.some((value) => value && value !== 1)
  );
}
