/** Engines start a full collection once about this much buffer memory has been allocated. */
const BALLAST_BYTES = 64 * 2 ** 20;
const RETRY_MS = 50;
const MAX_TRIES = 8;

/**
 * Returns a function that prompts this thread's garbage collector to make a full collection soon.
 *
 * A shared heap is freed only once every thread that has seen it has collected its handle. A worker
 * allocates so little that it may never collect, and shared memory does not count towards its next
 * collection. No platform has a call for this, so the worker allocates buffers that do count, until
 * a marker has been collected. Their pages are never touched, so they take no physical memory.
 */
export function createCollector(): () => void {
  let ballast: ArrayBuffer[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latestRequest = 0;

  const stop = (): void => {
    clearTimeout(timer);
    timer = undefined;
    ballast = [];
  };
  const markers = new FinalizationRegistry<number>((request) => {
    if (request === latestRequest) stop();
  });
  const addBallast = (): void => {
    if (ballast.length === MAX_TRIES) return stop();
    try {
      ballast.push(new ArrayBuffer(BALLAST_BYTES));
      timer = setTimeout(addBallast, RETRY_MS);
    } catch {
      // An engine collects before it refuses an allocation.
      stop();
    }
  };

  return () => {
    markers.register({}, ++latestRequest);
    ballast = [];
    timer ??= setTimeout(addBallast, RETRY_MS);
  };
}
