import { isDeviceButton, isDeviceControl, MODIFIER_KEYS, POINTER_AXES } from './control-names';
import { controlsLike } from './spellings';

/**
 * What a name in a binding asks of the controls.
 *
 *     name           modifiers                       controls     sign
 *     'KeyS'                                         KeyS          0
 *     'Ctrl+S'       ControlLeft or ControlRight     KeyS          0
 *     'PadLeftX<0'                                   PadLeftX     -1
 */
export interface ControlPattern {
  readonly name: string;
  /** What must be down first: one control from each list. Empty unless the name is a chord. */
  readonly modifiers: readonly (readonly string[])[];
  /** The control that gives the value. 'Ctrl+Shift' has two, of which either will do. */
  readonly controls: readonly string[];
  /** The one direction of an axis that counts, or 0 for both. */
  readonly sign: number;
}

/** The value from which a control counts as down, in a chord and while the player chooses one. */
export const DOWN_VALUE = 0.5;

const OTHER_MODIFIER_WORDS: Readonly<Record<string, string>> = {
  control: 'ctrl',
  option: 'alt',
  cmd: 'meta',
  command: 'meta',
};

/**
 * Reads a name. It is a chord only if every part belongs to a device, so 'Zoom+', 'A+B' and
 * 'Alt+Fire' stay controls of the user's own.
 */
export function parseControl(name: string): ControlPattern {
  const [, body = name, comparison] = /^(.+)([<>])0$/.exec(name) ?? [];
  const sign = comparison ? (comparison === '>' ? 1 : -1) : 0;
  return { name, sign, ...(parseChord(body) ?? { modifiers: [], controls: [body] }) };
}

/** Names one direction of an axis. */
export function directionOf(axis: string, sign: number): string {
  return `${axis}${sign < 0 ? '<' : '>'}0`;
}

/** The share of a control's value that a pattern gives. One direction of an axis counts from 0 up. */
export function valueFor({ sign }: ControlPattern, value: number): number {
  return sign ? Math.max(0, sign * value) : value;
}

/** The chords that a change of `control` completes. Those with the most modifiers win. */
export function completedChords(
  patterns: readonly ControlPattern[],
  control: string,
  value: number,
  isDown: (control: string) => boolean,
): ControlPattern[] {
  const complete = patterns.filter(
    (pattern) =>
      pattern.modifiers.length > 0 &&
      pattern.controls.includes(control) &&
      valueFor(pattern, value) !== 0 &&
      pattern.modifiers.every((keys) => keys.some(isDown)),
  );
  const most = Math.max(0, ...complete.map(({ modifiers }) => modifiers.length));
  return complete.filter(({ modifiers }) => modifiers.length === most);
}

function parseChord(text: string): Pick<ControlPattern, 'modifiers' | 'controls'> | undefined {
  const parts = text.split(/ *\+ *(?=.)/);
  const last = parts.pop()!;
  if (!parts.length) return undefined;
  const modifiers = parts.map((part) => keysOfWord(part) ?? (isDeviceButton(part) ? [part] : []));
  const controls = readLastPart(last, parts.some(keysOfWord));
  const isChord = controls.length > 0 && modifiers.every((keys) => keys.length > 0);
  return isChord ? { modifiers, controls } : undefined;
}

/** After a word such as 'Ctrl', a key may be written as in a menu: 'S', '1', '/' or 'Esc'. */
function readLastPart(part: string, followsWord: boolean): readonly string[] {
  const written = followsWord ? controlsLike(part === '+' ? '=' : part) : [];
  const controls = isDeviceControl(part)
    ? [part]
    : written.filter((each) => !each.startsWith('Pad'));
  return controls.filter((each) => !POINTER_AXES.includes(each));
}

/** Both keys of a modifier, given a word for it in any case. */
function keysOfWord(part: string): readonly string[] | undefined {
  const lower = part.toLowerCase();
  const word = Object.hasOwn(OTHER_MODIFIER_WORDS, lower) ? OTHER_MODIFIER_WORDS[lower] : lower;
  return Object.entries(MODIFIER_KEYS).find(([name]) => name.toLowerCase() === word)?.[1];
}
