// A tab keeps its player's name for the next match. A second tab has a name of its own.
const KEY = 'arena-online name';

export const saveName = (name: string): void => sessionStorage.setItem(KEY, name);

/** The profile to join with, if the player has ever chosen a name. */
export function savedProfile(): { name: string } | undefined {
  const name = sessionStorage.getItem(KEY);
  return name === null ? undefined : { name };
}
