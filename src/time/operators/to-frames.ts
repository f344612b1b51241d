import { defer, map, type OperatorFunction } from 'rxjs';
import { type Frame, FrameCounter } from '../frames';

/**
 * Turns a clock's readings into frames. The first reading gives frame 0, with delta 0. A reading
 * that goes back gives delta 0 too, and time goes on from there. A reading that is not finite is an
 * error.
 *
 *     readings    500  600  550  616
 *     delta         0  100    0   66
 *     time          0  100  100  166
 */
export function toFrames(): OperatorFunction<number, Frame> {
  return (clock) =>
    defer(() => {
      const counter = new FrameCounter();
      return clock.pipe(map((reading) => counter.read(reading).frame()));
    });
}
