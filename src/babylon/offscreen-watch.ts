// What a worker cannot see of its page. Each stream gives the value now, and then its changes.
import { distinctUntilChanged, Observable } from 'rxjs';
import { listen } from '../input/page';
import type { CanvasSize, Presence } from './offscreen-protocol';

export function watchSize(canvas: HTMLElement): Observable<CanvasSize> {
  const view = canvas.ownerDocument.defaultView!;
  return new Observable<CanvasSize>((subscriber) => {
    let query: MediaQueryList | undefined;
    const measure = (): void => {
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
