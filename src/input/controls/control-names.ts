/** The mouse's buttons, in the order of the bits of `PointerEvent.buttons`. */
export const MOUSE_BUTTONS = ['MouseLeft', 'MouseRight', 'MouseMiddle'];

/** The pointer's position across its element. */
export const POINTER_AXES = ['PointerX', 'PointerY'];

// The standard layout, in the Gamepad API's order.
// prettier-ignore
const PAD_BUTTONS = [
  'PadA', 'PadB', 'PadX', 'PadY', 'PadLB', 'PadRB', 'PadLT', 'PadRT', 'PadBack', 'PadStart',
  'PadLS', 'PadRS', 'PadUp', 'PadDown', 'PadLeft', 'PadRight', 'PadHome',
];
const PAD_AXES = ['PadLeftX', 'PadLeftY', 'PadRightX', 'PadRightY'];

export function padButton(index: number): string {
  return PAD_BUTTONS[index] ?? `PadButton${index}`;
}

export function padAxis(index: number): string {
  return PAD_AXES[index] ?? `PadAxis${index}`;
}

/**
 * Names an axis of a pad without the standard mapping. The first two axes are the left stick. The
 * next two are the right stick only on a pad with four axes. On a pad with more, they are often
 * triggers.
 */
export function rawPadAxis(index: number, axisCount: number): string {
  return index < 2 || axisCount === PAD_AXES.length ? padAxis(index) : `PadAxis${index}`;
}

/** The punctuation keys of a US keyboard, by the character that each types. */
// prettier-ignore
export const PUNCTUATION: Readonly<Record<string, string>> = {
  ' ': 'Space', '`': 'Backquote', '-': 'Minus', '=': 'Equal', '[': 'BracketLeft',
  ']': 'BracketRight', '\\': 'Backslash', ';': 'Semicolon', "'": 'Quote', ',': 'Comma',
  '.': 'Period', '/': 'Slash',
};

/** The controls of a common keyboard, the pointer and a standard pad. Browsers have more keys. */
export function commonControls(): string[] {
  const each = (prefix: string, words: string): string[] =>
    words.split(' ').map((word) => prefix + word);
  const digits = '0 1 2 3 4 5 6 7 8 9';
  return [
    each('Key', 'A B C D E F G H I J K L M N O P Q R S T U V W X Y Z'),
    each('Digit', digits),
    Object.values(PUNCTUATION),
    each('Arrow', 'Up Down Left Right'),
    ['Shift', 'Control', 'Alt', 'Meta'].flatMap((modifier) => each(modifier, 'Left Right')),
    each('', 'Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown ContextMenu'),
    each('', 'CapsLock NumLock ScrollLock PrintScreen Pause'),
    each('F', '1 2 3 4 5 6 7 8 9 10 11 12'),
    each('Numpad', `${digits} Add Subtract Multiply Divide Decimal Enter`),
    MOUSE_BUTTONS,
    each('', 'MouseX MouseY Wheel PointerX PointerY Touch'),
    PAD_BUTTONS,
    PAD_AXES,
  ].flat();
}

/** The keys behind each modifier of a chord, in the order in which chords are written. */
export const MODIFIER_KEYS: Readonly<Record<string, readonly string[]>> = {
  Ctrl: ['ControlLeft', 'ControlRight'],
  Alt: ['AltLeft', 'AltRight'],
  Shift: ['ShiftLeft', 'ShiftRight'],
  Meta: ['MetaLeft', 'MetaRight'],
};

/** The word for a modifier key in a chord, such as 'Ctrl' for 'ControlLeft'. */
export function modifierWordOf(control: string): string | undefined {
  return Object.keys(MODIFIER_KEYS).find((word) => MODIFIER_KEYS[word]!.includes(control));
}

const DEVICE_AXIS = /^(Pad(Left|Right)[XY]|PadAxis\d+|(Mouse|Pointer)[XY]|Wheel)$/;
/** The keys of larger and national keyboards, and a pad's further buttons. */
const RARE_BUTTON =
  /^((F|Lang|PadButton)\d+|(Intl|Numpad|Audio|Media|Browser|Launch)[A-Z]\w*|KanaMode|(Non)?Convert|Help)$/;

/** Whether a device's control goes both ways from its rest. */
export function isDeviceAxis(control: string): boolean {
  return DEVICE_AXIS.test(control);
}

export function isDeviceControl(name: string): boolean {
  return isDeviceAxis(name) || RARE_BUTTON.test(name) || commonControls().includes(name);
}

export function isDeviceButton(name: string): boolean {
  return !isDeviceAxis(name) && isDeviceControl(name);
}

/** Whether a control only tells of pointing, which a player does without meaning to choose it. */
export function isPointing(control: string): boolean {
  return /^((Mouse|Pointer)[XY]|Touch)$/.test(control);
}
