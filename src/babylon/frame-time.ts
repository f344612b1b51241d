/** A timeline this far behind the wall clock has stopped, and is no frame's timestamp. */
const STALE_AFTER = 100;

/**
 * The timestamp of the frame being drawn, never less than `previous`.
 *
 * Babylon keeps the timestamp from its callbacks, but the document's timeline holds the same value.
 * `performance.now()` has the same origin and runs late by an uneven few milliseconds, so it only
 * stands in: in workers and Node, and for frames that are not the page's, as in WebXR.
 */
export function frameTime(previous: number): number {
  const now = performance.now();
  const stamp = typeof document === 'undefined' ? undefined : document.timeline?.currentTime;
  const fresh = typeof stamp === 'number' && stamp > previous && now - stamp < STALE_AFTER;
  return fresh ? stamp : Math.max(now, previous);
}
