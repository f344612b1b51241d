const seen = new WeakSet<object>();
let held = 0;
const collected = new FinalizationRegistry(() => held--);

/** Counts a heap as held by this thread, until this thread's handle to it has been collected. */
export function noteHeap({ buffer }: ArrayBufferView) {
  if (seen.has(buffer)) return;
  seen.add(buffer);
  collected.register(buffer, undefined);
  held++;
}

export const countHeldHeaps = () => held;
