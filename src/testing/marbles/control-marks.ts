// The marks of the `key`, `axis` and `stick` rows, read and drawn.
//
// A column of an axis or a stick has a direction, and below it a digit for the tenths of a full
// push. The diagonals are the corners of a numeric keypad.
//
//     7 ^ 9
//     < - >
//     1 v 3
import { isRelative } from '../../input/controls';
import { edgesOf, levelsOf, type Track } from './control-tracks';
import { malformed, type Row } from './diagram';

/** The value of an axis, or the x and y of a stick. */
export type Push = readonly number[];

const TENTHS = 10;
/** A relative control's full push, in one tick. Each of its digits is then that many pixels. */
const FULL_MOVE_PIXELS = 10;
/** The tangent of 22.5°, where a straight direction meets a diagonal. */
const DIAGONAL_SLOPE = Math.SQRT2 - 1;
/** The directions in reading order, from up and left to down and right. */
const DIRECTIONS = '7^9<->1v3';

function fullPushOf(control: string): number {
  return isRelative(control) ? FULL_MOVE_PIXELS : 1;
}

/** The nearest marks for a push. Only rest is drawn as nothing. */
export function marksOfPush(control: string, [x = 0, y = 0]: Push): string[] {
  if (!x && !y) return [];
  const signOf = (part: number, other: number): number =>
    Math.abs(part) > Math.abs(other) * DIAGONAL_SLOPE ? Math.sign(part) : 0;
  const direction = DIRECTIONS[3 * (1 - signOf(y, x)) + signOf(x, y) + 1]!;
  const tenths = Math.round((Math.sqrt(x * x + y * y) * TENTHS) / fullPushOf(control));
  return tenths >= TENTHS ? [direction] : [direction, String(Math.max(1, tenths))];
}

/** The push that a column's marks stand for, or undefined if they are no direction and amount. */
export function pushOfMarks(
  kind: 'axis' | 'stick',
  control: string,
  marks: readonly string[],
): Push | undefined {
  if (!marks.length) return kind === 'axis' ? [0] : [0, 0];
  const text = marks.join('');
  const match = (kind === 'axis' ? /^([<>]?)([1-9]?)$/ : /^([7^9<>1v3])([1-9]?)$/).exec(text);
  if (!match) return undefined;
  const index = DIRECTIONS.indexOf(match[1] || '>');
  const [x, y] = [(index % 3) - 1, 1 - Math.floor(index / 3)];
  const amount = (Number(match[2] || TENTHS) * fullPushOf(control)) / TENTHS;
  const part = x && y ? amount * Math.SQRT1_2 : amount;
  return kind === 'axis' ? [x * part] : [x * part, y * part];
}

/** The values that a `key` row sends in each column. */
export function edgesOfMarks({ label, columns }: Row, startsDown: boolean): number[][] {
  let isDown = startsDown;
  return columns.map((marks, column) =>
    marks.flatMap((mark) => {
      if (isDown !== (mark === '=' || mark === '^')) {
        malformed(label, column, `got "${mark}", but the key is ${isDown ? 'down' : 'up'}`);
      }
      isDown = mark === 'v' || mark === '=';
      return mark === 'x' ? [1, 0] : mark === '=' ? [] : [Number(isDown)];
    }),
  );
}

export function drawKey(track: Track): string[][] {
  let isDown = !!track.start;
  return edgesOf(track).map((edges) => {
    if (!edges.length) return isDown ? ['='] : [];
    isDown = !!edges.at(-1);
    return edges
      .map((edge) => (edge ? 'v' : '^'))
      .join('')
      .replaceAll('v^', 'x')
      .split('');
  });
}

/** An axis that is never negative, such as a trigger, takes one line. */
export function drawAxis(track: Track): string[][] {
  const levels = levelsOf(track);
  const isSigned = levels.some((level) => level < 0);
  return levels.map((level) => marksOfPush(track.control, [level]).slice(isSigned ? 0 : -1));
}

export function drawStick(x: Track, y: Track): string[][] {
  const ys = levelsOf(y);
  return levelsOf(x).map((level, column) => marksOfPush(x.control, [level, ys[column]!]));
}
