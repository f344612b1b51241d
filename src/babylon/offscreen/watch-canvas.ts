// The page's state that a worker cannot read. Each stream emits the current value, then changes.
import { distinctUntilChanged, Observable } from 'rxjs';
import { listen } from '../../input/devices';
import type { CanvasSize, Presence } from './protocol';

export function watchSize(canvas: HTMLCanvasElement): Observable<CanvasSize> {
  const view = canvas.ownerDocument.defaultView!;
  const { width, height } = canvas;
  return new Observable<CanvasSize>((subscriber) => {
    let query: MediaQueryList | undefined;
    const measure = (): void => {
      pinNaturalSize(canvas, width, height);
      const pixelRatio = view.devicePixelRatio;
      // A move to another screen changes the ratio alone, and only a query for the old one notices.
      query?.removeEventListener('change', measure);
      query = view.matchMedia(`(resolution: ${pixelRatio}dppx)`);
      query.addEventListener('change', measure);
      subscriber.next({ width: canvas.clientWidth, height: canvas.clientHeight, pixelRatio });
    };
    const observer = new view.ResizeObserver(measure);
    observer.observe(canvas);
    measure();
    return () => {
      observer.disconnect();
      query?.removeEventListener('change', measure);
    };
  }).pipe(
    distinctUntilChanged(
      (a, b) => a.width === b.width && a.height === b.height && a.pixelRatio === b.pixelRatio,
    ),
  );
}

/**
 * Makes the page lay a canvas out as if it had `width` by `height` pixels, whatever it is given
 * later. Where CSS leaves a side open, a canvas is as large as its pixels. The worker answers each
 * size with more pixels on a dense screen, so the canvas would grow without end. Sizes in CSS still
 * apply.
 */
function pinNaturalSize(canvas: HTMLCanvasElement, width: number, height: number): void {
  const { style } = canvas;
  style.contain = 'size';
  style.containIntrinsicSize = `${width}px ${height}px`;
  // A ratio that starts with 'auto' follows the pixels. Any other ratio is the page's, and has to
  // win.
  if (style.aspectRatio.startsWith('auto')) style.aspectRatio = '';
  if (canvas.ownerDocument.defaultView!.getComputedStyle(canvas).aspectRatio.startsWith('auto')) {
    style.aspectRatio = `auto ${width} / ${height}`;
  }
}

export function watchPresence(view: Window): Observable<Presence> {
  return new Observable<Presence>((subscriber) => {
    // An embedded game starts without focus, and should not look frozen.
    let focus: Presence = 'present';
    const update = (): void => subscriber.next(view.document.hidden ? 'hidden' : focus);
    const onFocusChange = ({ target, type }: Event): void => {
      if (target !== view) return;
      focus = type === 'blur' ? 'blurred' : 'present';
      update();
    };
    listen(subscriber, view, 'blur', onFocusChange);
    listen(subscriber, view, 'focus', onFocusChange);
    listen(subscriber, view.document, 'visibilitychange', update);
    update();
  }).pipe(distinctUntilChanged());
}
