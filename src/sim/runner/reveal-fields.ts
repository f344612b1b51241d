import { fail } from '../../internal/validate';
import type { ValidatedSimulation } from '../definition';

/** Packs an input again, with every field that `revealInput` leaves out at its neutral value. */
export function revealFields(
  call: string,
  game: ValidatedSimulation,
  bytes: Uint8Array,
): Uint8Array {
  const layout = game.input;
  const revealed: unknown = game.revealInput!(layout.decode(bytes));
  if (typeof revealed !== 'object' || !revealed) {
    return fail(call, 'what revealInput returns', "an object of the input's fields", revealed);
  }
  const fields: Record<string, unknown> = { ...(layout.neutral as object) };
  for (const [name, value] of Object.entries(revealed)) {
    if (!Object.hasOwn(fields, name)) {
      fail(call, 'each key that revealInput returns', "one of the input's fields", name);
    }
    if (value !== undefined) fields[name] = value;
  }
  return layout.pack(fields, `${call}: revealInput`);
}
