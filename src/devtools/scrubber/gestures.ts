import type { Playhead } from './playhead';
import type { Viewport } from './viewport';

/** While a drag is past an edge, each frame scrolls by this share of the distance. */
const EDGE_SCROLL_SHARE = 0.15;
const WHEEL_PX_PER_DOUBLING = 200;

/** Lets a pointer choose ticks on an element as wide as the viewport, and a wheel scroll and zoom. */
export function chooseByPointer(element: HTMLElement, playhead: Playhead, view: Viewport): void {
  let heldAt: number | undefined;
  const tickAt = (share: number): number => {
    const inside = Math.min(Math.max(share, 0), 1);
    return view.tickAt(inside + (share - inside) * EDGE_SCROLL_SHARE);
  };
  const scrollAtEdge = (): void => {
    if (heldAt === undefined || !element.clientWidth) return;
    if (heldAt < 0 || heldAt > 1) playhead.extendTo(tickAt(heldAt));
    requestAnimationFrame(scrollAtEdge);
  };
  onDrag(element, {
    start(share, { shiftKey }): void {
      if (shiftKey) playhead.extendTo(tickAt(share));
      else playhead.moveTo(tickAt(share));
      heldAt = share;
      requestAnimationFrame(scrollAtEdge);
    },
    move: (share) => playhead.extendTo(tickAt((heldAt = share))),
    end: () => (heldAt = undefined),
  });

  const turnWheel = (event: WheelEvent): void => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey) view.zoom(2 ** (event.deltaY / WHEEL_PX_PER_DOUBLING));
    else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      view.scrollTo(view.end + (sideways / element.clientWidth) * view.span);
    } else return;
    event.preventDefault();
  };
  element.addEventListener('wheel', turnWheel, { passive: false });
}

/** What each key does on the ruler. With Shift, a move extends the selection. */
export function keysOfRuler(
  playhead: Playhead,
  view: Viewport,
  ticksPerSecond: number,
): Record<string, (event: KeyboardEvent) => void> {
  const to = (target: () => number) => (event: KeyboardEvent) =>
    event.shiftKey ? playhead.extendTo(target()) : playhead.moveTo(target());
  return {
    ArrowLeft: to(() => playhead.tick - 1),
    ArrowRight: to(() => playhead.tick + 1),
    ArrowDown: to(() => playhead.tick - 10),
    ArrowUp: to(() => playhead.tick + 10),
    PageDown: to(() => playhead.tick - ticksPerSecond),
    PageUp: to(() => playhead.tick + ticksPerSecond),
    Home: to(() => playhead.oldest),
    End: to(() => playhead.newest),
    Escape: () => playhead.returnToPresent(),
    '+': () => view.zoom(0.5),
    '=': () => view.zoom(0.5),
    '-': () => view.zoom(2),
  };
}

interface DragHandlers {
  /** Each `share` is the pointer's place, from 0 at the element's left edge to 1 at its right. */
  start(share: number, event: PointerEvent): void;
  move(share: number): void;
  end?(): void;
}

export function onDrag(element: HTMLElement, handlers: DragHandlers): void {
  const shareOf = ({ clientX }: PointerEvent): number => {
    const { left, width } = element.getBoundingClientRect();
    return (clientX - left) / width;
  };
  element.addEventListener('pointerdown', (event) => {
    // Where a finger may scroll the panel, it must not pause the game.
    const scrolls =
      event.pointerType === 'touch' && getComputedStyle(element).touchAction !== 'none';
    if (event.button || scrolls) return;
    element.setPointerCapture(event.pointerId);
    handlers.start(shareOf(event), event);
  });
  element.addEventListener('pointermove', (event) => {
    if (element.hasPointerCapture(event.pointerId)) handlers.move(shareOf(event));
  });
  element.addEventListener('lostpointercapture', () => handlers.end?.());
}
