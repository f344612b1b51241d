import { defer, map, type MonoTypeOperatorFunction } from 'rxjs';
import { type Frame, FrameCounter } from '../frames';

/** Replaces each frame's delta, and counts `index` and `time` anew. */
export function mapDelta(project: (delta: number) => number): MonoTypeOperatorFunction<Frame> {
  return (frames) =>
    defer(() => {
      const counter = new FrameCounter();
      return frames.pipe(
        map((frame) => counter.add(project(frame.delta), frame.timestamp).frame()),
      );
    });
}
