import { defer, map, type Observable, sample, tap } from 'rxjs';
import type { TimeSource } from 'tickstream';
import type { PeerStats } from 'tickstream/net';

const TICKS = 240;
/** The rollback that fills the height, until there is a deeper one. */
const LEAST_SCALE = 8;
const [BAR, HEIGHT] = [3, 96];
const COLORS = { rollback: '#3ee0b0', stall: '#ff4d8d66' };

/** Draws a bar for each tick's rollback, and a band for each stall. It emits the deepest on show. */
export function drawGraph(
  time: TimeSource,
  canvas: HTMLCanvasElement,
  stats$: Observable<PeerStats>,
): Observable<number> {
  return defer(() => {
    const pen = Object.assign(canvas, { width: BAR * TICKS, height: HEIGHT }).getContext('2d')!;
    const recent: PeerStats[] = [];

    const draw = (): number => {
      const deepest = Math.max(0, ...recent.map(({ rollbackTicks }) => rollbackTicks));
      const unit = HEIGHT / Math.max(deepest, LEAST_SCALE);
      pen.clearRect(0, 0, canvas.width, HEIGHT);
      recent.forEach(({ rollbackTicks, waitingFor }, index) => {
        const x = BAR * (TICKS - recent.length + index);
        pen.fillStyle = COLORS.stall;
        if (waitingFor.length) pen.fillRect(x, 0, BAR, HEIGHT);
        pen.fillStyle = COLORS.rollback;
        if (rollbackTicks) pen.fillRect(x, HEIGHT, BAR, -rollbackTicks * unit);
      });
      return deepest;
    };
    return stats$.pipe(
      tap((stats) => recent.push(stats) > TICKS && recent.shift()),
      sample(time.frames({ name: 'graph', phase: 'draw' })),
      map(draw),
    );
  });
}
