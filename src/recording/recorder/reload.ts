// Going back in a game that cannot be saved means running it again from its start. Only a reload
// resets everything that a page may hold, such as a physics engine, so the recording crosses one.

const STORAGE_KEY = 'tickstream recording to play again';

/** What a recorder leaves for the same recorder of the next page. */
export interface Handover {
  /** Counts the page's recorders, from 0. */
  readonly recorder: number;
  readonly tick: number;
  readonly text: string;
}

/** Reloads the page. Throws, and leaves the page as it is, if the browser has no room. */
export function reloadWith({ recorder, tick, text }: Handover): void {
  try {
    sessionStorage.setItem(`${STORAGE_KEY} ${recorder}`, `${tick}\n${text}`);
  } catch (cause) {
    throw new Error(
      `the browser would not keep the recording's ${text.length} characters across a reload`,
      { cause },
    );
  }
  location.reload();
}

/** Takes what the previous page left for this recorder, if anything. */
export function takeHandover(recorder: number): Handover | undefined {
  const key = `${STORAGE_KEY} ${recorder}`;
  let stored: string | null;
  try {
    stored = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
  } catch {
    // Node, a worker and a sandboxed frame have no storage, and so nothing was left.
    return undefined;
  }
  if (stored === null) return undefined;
  const lineEnd = stored.indexOf('\n');
  return { recorder, tick: Number(stored.slice(0, lineEnd)), text: stored.slice(lineEnd + 1) };
}
