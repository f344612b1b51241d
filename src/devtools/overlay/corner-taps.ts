import { bufferCount, filter, fromEvent, map, type Observable } from 'rxjs';

/** The last tap is at the top left, where the opening panel cannot come under the finger. */
const CORNERS = ['top right', 'bottom right', 'bottom left', 'top left'];
const CORNER_SIZE_PX = 80;
const TIME_LIMIT_MS = 4000;

/**
 * Emits when one finger has tapped the window's four corners, clockwise from the top right, with no
 * other touch in between. Games do use long presses and chords of several fingers, so those would
 * open the overlay by accident. The game still gets every touch.
 */
export function cornerTaps(): Observable<unknown> {
  return fromEvent<PointerEvent>(window, 'pointerdown', { capture: true }).pipe(
    filter(({ pointerType }) => pointerType !== 'mouse'),
    map((event) => ({ corner: cornerOf(event), time: event.timeStamp })),
    bufferCount(CORNERS.length, 1),
    filter((taps) => taps.every(({ corner }, i) => corner === CORNERS[i])),
    filter((taps) => taps.at(-1)!.time - taps[0]!.time <= TIME_LIMIT_MS),
  );
}

/** A touch is in no corner if it is too far from one, or if another finger is already down. */
function cornerOf({ clientX, clientY, isPrimary }: PointerEvent): string | undefined {
  // On a phone, a page that overflows has a window that is larger than the screen.
  const {
    offsetLeft = 0,
    offsetTop = 0,
    width = innerWidth,
    height = innerHeight,
  } = visualViewport ?? {};
  const row = edgeOf(clientY - offsetTop, height, 'top', 'bottom');
  const column = edgeOf(clientX - offsetLeft, width, 'left', 'right');
  return isPrimary && row && column ? `${row} ${column}` : undefined;
}

function edgeOf(position: number, length: number, start: string, end: string): string | undefined {
  if (position <= CORNER_SIZE_PX) return start;
  return position >= length - CORNER_SIZE_PX ? end : undefined;
}
