// Clocks, which are streams of readings in milliseconds: the display's, a timer's, and one that
// goes on in a hidden tab.
export { backgroundClock, type BackgroundClockOptions } from './background-clock';
export { displayClock, frameTimestamps } from './display-clock';
export { deadlines, timerClock } from './timer-clock';
