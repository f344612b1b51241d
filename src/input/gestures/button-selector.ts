import { fail } from '../../internal/validate';

/**
 * Finds a button, or any other condition, in one tick's input. It may return:
 *
 * - an action's state, such as `input.jump`;
 * - `{ held }`, for a button that is only known to be down. It is pressed as `held` becomes true;
 * - a boolean. `heldTime` and `gestures` take it for `held`. `bufferPress` and `combo` count every
 *   tick in which it is true, which suits a `field.pressed()` and a stick's direction.
 */
export type ButtonSelector<Input> = (
  input: Input,
) => boolean | { readonly held: boolean; readonly pressed?: boolean };

export interface ButtonReading {
  readonly held: boolean;
  readonly pressed: boolean;
  /** Whether the tick counts for a buffer or a combo: the button is pressed, or the boolean is true. */
  readonly counts: boolean;
}

/**
 * Checks what a selector has returned, and works out the press.
 *
 * @param name - Names the selector in the error.
 * @param wasHeld - The previous reading's `held`.
 */
export function readButton(
  call: string,
  name: string,
  result: ReturnType<ButtonSelector<unknown>>,
  wasHeld: boolean,
): ButtonReading {
  if (typeof result === 'boolean')
    return { held: result, pressed: result && !wasHeld, counts: result };
  if (typeof (result as Partial<ButtonReading> | undefined)?.held !== 'boolean')
    fail(call, `the result of ${name}`, "a boolean or a button's state", result);
  const { held, pressed = held && !wasHeld } = result;
  return { held, pressed, counts: pressed };
}
