let inBackground = false;

/**
 * Whether the frame under way came from a `backgroundClock`'s timer, so that nobody will see it.
 * `document.hidden` would not do: a hidden page on another clock may be drawing for a headset or a
 * video stream.
 */
export function isBackgroundFrame(): boolean {
  return inBackground;
}

export function runBackgroundFrame(frame: () => void): void {
  const before = inBackground;
  inBackground = true;
  try {
    frame();
  } finally {
    inBackground = before;
  }
}
