import type { HavokBody } from './physics-havok';
import type { Collision } from './physics-types';

type Contact = Collision<HavokBody>;

/**
 * Havok drops the contact of two bodies that it cannot move, and finds it anew when one can move
 * again. This keeps such an 'end' back, until a step shows whether the two have really parted.
 */
export class FrozenContacts {
  readonly #frozen: (contact: Contact) => boolean;
  readonly #ends = new Map<string, Contact>();

  /** @param frozen - Whether time stood still for that pair in the latest step. */
  constructor(frozen: (contact: Contact) => boolean) {
    this.#frozen = frozen;
  }

  /** Turns what Havok reported in a tick into what happened. */
  correct(reported: Contact[], time: number): Contact[] {
    const ends = this.#ends;
    const happened: Contact[] = [];
    for (const contact of reported) {
      if (contact.type !== 'end') {
        const resumes = ends.size > 0 && ends.delete(keyOf(contact));
        happened.push(resumes ? { ...contact, type: 'stay' } : contact);
      } else if (!gone(contact) && this.#frozen(contact)) ends.set(keyOf(contact), contact);
      else happened.push(contact);
    }
    for (const [key, end] of ends) {
      if (!gone(end) && this.#frozen(end)) continue;
      ends.delete(key);
      happened.push({ ...end, time });
    }
    return happened;
  }

  clear(): void {
    this.#ends.clear();
  }
}

function gone({ a, b, aIndex, bIndex }: Contact): boolean {
  const lacks = (body: HavokBody, index: number): boolean =>
    body.isDisposed || index >= (body.numInstances || 1);
  return lacks(a, aIndex) || lacks(b, bIndex);
}

/** The same whichever way round Havok names the two. */
function keyOf({ a, b, aIndex, bIndex }: Contact): string {
  const one = `${a.transformNode.uniqueId}.${aIndex}`;
  const other = `${b.transformNode.uniqueId}.${bIndex}`;
  return one < other ? `${one} ${other}` : `${other} ${one}`;
}
