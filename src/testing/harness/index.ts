export { Agenda, type Cue } from './event-queue';
export { type InputScript, inputScript, readScript } from './input-script';
export { type ManualClock, manualClock } from './manual-clock';
export { runSteps, type Steps } from './steps';
export { milliseconds, Rig } from './test-harness';
