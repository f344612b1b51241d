export { backgroundClock, type BackgroundClockOptions } from './background-clock';
export { displayClock, frameTimestamps } from './display-clock';
export { deadlines, timerClock } from './timer-clock';
