import { commonControls, padButton, PUNCTUATION, rawPadAxis } from './control-names';

/** Other names for controls, from key labels, other engines and `KeyboardEvent.key`. */
// prettier-ignore
const ALTERNATIVE_NAMES = [
  ['esc', 'escape'], ['return', 'enter'], ['spacebar', 'space'], ['del', 'delete'],
  ['ctrl', 'control'], ['option', 'alt'], ['altgraph', 'altright'], ['cmd', 'meta'],
  ['command', 'meta'], ['click', 'mouseleft'], ['mousewheel', 'wheel'],
] as const;

/** The controls that a name may stand for. A control stands for itself. */
export function controlsLike(name: string): string[] {
  if (Object.hasOwn(PUNCTUATION, name)) return [PUNCTUATION[name]!];
  const plain = name.toLowerCase().replace(/[\s_-]/g, '');
  const [, part, index] = /^pad(button|axis)(\d+)$/.exec(plain) ?? [];
  if (part === 'button') return [padButton(Number(index))];
  if (part === 'axis') return [rawPadAxis(Number(index), Infinity)];

  const spellings = spellingsOf(plain);
  const controls = commonControls();
  const exact = controls.filter((control) => control.toLowerCase() === plain);
  return exact.length ? exact : controls.filter((each) => spellings.includes(each.toLowerCase()));
}

/** Ways to finish a name, in lower case: 'w' as 'keyw', and 'leftctrl' as 'controlleft'. */
function spellingsOf(plain: string): string[] {
  const [, side = '', rest = ''] = /^(?:key)?(left|right|up|down)?(.*)$/.exec(plain)!;
  const word =
    (ALTERNATIVE_NAMES.find(([alternative]) => alternative === rest)?.[1] ?? rest) + side;
  return [
    ...['', 'key', 'digit', 'arrow', 'pad'].map((prefix) => prefix + word),
    ...['left', 'right'].map((suffix) => word + suffix),
  ];
}
