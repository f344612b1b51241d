// Drives a loop from a test. Users get `manualClock` and `inputScript`. `marbles` and
// `checkFrameRates` are built on `TestHarness`: start at test-harness.ts.

export { type Coroutine, runCoroutine } from './coroutine';
export { EventQueue, type ScheduledEvent } from './event-queue';
export {
  type InputScript,
  inputScript,
  isScript,
  requireScript,
  scheduleScript,
} from './input-script';
export { type ManualClock, manualClock } from './manual-clock';
export { END_HOLD, formatMs, type GameFunction, TestHarness } from './test-harness';
