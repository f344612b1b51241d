import type { Span } from './scope-stack';

const THREAD = { pid: 1, tid: 1 };

/** Spans, in the order that they closed, as a file in the Trace Event Format. */
export function traceFile(spans: readonly Span[]): string {
  // Whole microseconds, from rounded ends: rounding a duration could push a child past its parent.
  const events = spans.map(({ name, category, start, duration }) => {
    const ts = Math.round(start * 1000);
    const dur = Math.round((start + duration) * 1000) - ts;
    return { name, cat: category, ph: 'X', ts, dur, ...THREAD };
  });
  // Viewers want a parent before its children, and it closed after them.
  events.reverse().sort((a, b) => a.ts - b.ts || b.dur - a.dur);

  const label = (name: string, value: string): object => ({
    name,
    cat: '__metadata',
    ph: 'M',
    ts: 0,
    ...THREAD,
    args: { name: value },
  });
  return JSON.stringify({
    traceEvents: [label('process_name', 'tickstream'), label('thread_name', 'loop'), ...events],
    displayTimeUnit: 'ms',
  });
}
