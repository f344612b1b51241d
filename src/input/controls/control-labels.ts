import { requireString } from '../../internal/validate';
import { modifierWordOf, PUNCTUATION } from './control-names';
import { parseControl } from './control-pattern';

/** What each key writes, by its code. */
type KeyboardLayout = Pick<ReadonlyMap<string, string>, 'get'>;

interface LayoutNavigator {
  readonly platform?: string;
  readonly keyboard?: { getLayoutMap?(): Promise<KeyboardLayout> };
}

const LABELS: readonly (readonly [RegExp, string])[] = [
  [/^(?:Key|Digit)(.)$/, '$1'],
  [/^Escape$/, 'Esc'],
  [/^Arrow(Up|Down|Left|Right)$/, '$1 Arrow'],
  [/^Mouse(Left|Middle|Right)$/, '$1 Mouse Button'],
  [/^Pad(Up|Down|Left|Right)$/, 'D-pad $1'],
  [/^Pad(Left|Right)([XY])$/, '$1 Stick $2'],
  [/^Pad([LR][BTS])$/, 'Pad $1'],
];

/**
 * Resolves to a function that gives the text to show for a control, a chord or a direction. Keys
 * get the labels of the player's keyboard layout where the browser tells it, which Chrome and Edge
 * do on a secure page. Elsewhere they get the labels of a US keyboard. The layout is read once, so
 * call this whenever the menu opens.
 *
 * @example
 * const labelOf = await controlLabels();
 * labelOf('KeyW'); // 'W', or 'Z' on a French keyboard
 * labelOf('PadLeftY>0'); // 'Left Stick Up'
 */
export async function controlLabels(): Promise<(control: string) => string> {
  const { keyboard, platform = '' } = (globalThis.navigator ?? {}) as LayoutNavigator;
  // A frame from another origin is refused the layout.
  const layout = await keyboard?.getLayoutMap?.().catch(() => undefined);
  const isApple = /^(Mac|iP)/.test(platform);

  const labelKeys = (keys: readonly string[]): string => {
    const key = keys[0]!;
    const word = modifierWordOf(key);
    if (!word) return labelWriting(layout?.get(key)) ?? labelUs(key);
    const label = isApple ? word.replace('Meta', 'Cmd').replace('Alt', 'Option') : word;
    return keys.length > 1 ? label : `${key.endsWith('Left') ? 'Left' : 'Right'} ${label}`;
  };

  return (control) => {
    requireString('controlLabels', 'control', control);
    const { modifiers, controls, sign } = parseControl(control);
    const label = [...modifiers, controls].map(labelKeys).join('+');
    return sign ? labelDirection(label, controls[0]!, sign) : label;
  };
}

/** A key's cap shows the capital, unless that is two letters, as for 'ß'. */
function labelWriting(text: string | undefined): string | undefined {
  if (!text?.trim()) return undefined;
  const capital = text.toUpperCase();
  return capital.length === text.length ? capital : text;
}

function labelUs(control: string): string {
  const character = Object.keys(PUNCTUATION).find((each) => PUNCTUATION[each] === control);
  if (character?.trim()) return character;
  const rule = LABELS.find(([pattern]) => pattern.test(control));
  return rule ? control.replace(...rule) : control.replace(/([a-z])([A-Z\d])/g, '$1 $2');
}

function labelDirection(label: string, axis: string, sign: number): string {
  const stem = label.replace(/ [XY]$/, '');
  if (axis === 'Wheel' || label.endsWith(' Y')) return `${stem} ${sign > 0 ? 'Up' : 'Down'}`;
  if (label.endsWith(' X')) return `${stem} ${sign > 0 ? 'Right' : 'Left'}`;
  return `${label} ${sign > 0 ? '+' : '-'}`;
}
