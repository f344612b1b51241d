import { describe } from '../../internal/validate';
import { isDeviceControl } from './control-names';
import { parseControl } from './control-pattern';
import { controlsLike } from './spellings';

/**
 * Refuses a name that looks like a misspelling of a device's control. Other unknown names pass,
 * because no list of `KeyboardEvent.code`s is complete, and a player may choose any key.
 *
 * @param subject - The start of the error, such as `rebind: "fire" is bound to`.
 */
export function refuseNearMiss(subject: string, name: string): void {
  const meant = controlsLike(name);
  if (meant.includes(name)) return;
  const problem = `${subject} ${describe(name)}, which no device sends`;
  if (meant.length) {
    throw new TypeError(`${problem}. Did you mean ${meant.map(describe).join(' or ')}?`);
  }
  if (name.length === 1) {
    throw new TypeError(`${problem}. A key's name is its KeyboardEvent.code, not what it writes`);
  }
  warnOfBrokenPattern(problem, name);
}

/**
 * Warns of a chord or a direction that could never fire, such as 'PadLB+A' or 'padLeftX>0'. Stored
 * bindings may hold such a name, and must still load, so it is no error.
 */
function warnOfBrokenPattern(problem: string, name: string): void {
  if (isChord(name)) return;
  const { controls, sign } = parseControl(name);
  const body = controls[0]!;
  const parts = body.split(/ *[+-] *| +/);
  const spelt = parts.map((part) => (isChord(`${part}+Space`) ? [part] : controlsLike(part)));
  // Each part is taken for a pad's if it can be, and then for the keyboard's or the mouse's.
  const guesses = [
    spelt.map((each) => each.find((control) => control.startsWith('Pad'))),
    spelt.map((each) => each[0]),
  ].map((guess) => guess.join('+') + (sign ? name.slice(-2) : ''));
  const isMended = (guess: string): boolean =>
    parts.length > 1 ? isChord(guess) : isDeviceControl(parseControl(guess).controls[0]!);
  const meant = guesses.find(isMended);
  if (meant === name) return;
  if (meant) console.warn(`${problem}. Did you mean ${describe(meant)}?`);
  else if (body.includes('+')) {
    console.warn(
      `${problem}. Each part of a chord must be a device's control, as in "Ctrl+KeyS" or "PadLB+PadA"`,
    );
  }
}

function isChord(name: string): boolean {
  return parseControl(name).modifiers.length > 0;
}
