import { type Scene, SceneInstrumentation } from 'babylonjs';
import { auditTime, combineLatest, map, type Observable, tap, withLatestFrom } from 'rxjs';
import type { Loop } from 'tickstream';
import type { CrowdFrame } from 'tickstream/babylon';

export interface Counters {
  /** The birds drawn at each level. */
  levels: number[];
  /** The birds in batches that occlusion skipped. */
  hidden: number;
  calls: number;
  /** Milliseconds a frame on the game's thread: ticks, crowds and Babylon's render. */
  cpu: number;
  fps: number;
  simd: boolean;
}

export interface DrawnFlock {
  frame$: Observable<CrowdFrame>;
  /** Whether each level got past its occlusion query. */
  visible$: Observable<boolean[]>;
}

/** Subscribing draws the flocks. It emits their figures a few times a second. */
export function count(loop: Loop, scene: Scene, flocks: DrawnFlock[]): Observable<Counters> {
  const engine = scene.getEngine();
  const { drawCallsCounter } = new SceneInstrumentation(scene);
  let began = performance.now();
  let span = { from: began, frames: 0, busy: 0 };
  engine.onBeginFrameObservable.add(() => (began = performance.now()));

  const flocks$ = combineLatest(
    flocks.map(({ frame$, visible$ }) => combineLatest([frame$, visible$])),
  );
  return loop.frames({ name: 'counters', phase: 'draw', after: 'render' }).pipe(
    tap(() => {
      span.frames++;
      span.busy += performance.now() - began;
    }),
    withLatestFrom(flocks$, (_, all) => ({ ...tally(all), calls: drawCallsCounter.current })),
    auditTime(300),
    map((latest) => {
      const { from, frames, busy } = span;
      span = { from: performance.now(), frames: 0, busy: 0 };
      return { ...latest, cpu: busy / frames, fps: (1000 * frames) / (span.from - from) };
    }),
  );
}

function tally(flocks: [CrowdFrame, boolean[]][]): Pick<Counters, 'levels' | 'hidden' | 'simd'> {
  const total = { levels: [0, 0, 0], hidden: 0, simd: flocks.every(([{ simd }]) => simd) };
  for (const [{ levels }, visible] of flocks) {
    levels.forEach((birds, level) => {
      if (visible[level]) total.levels[level]! += birds;
      else total.hidden += birds;
    });
  }
  return total;
}
