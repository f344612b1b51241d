import { Subscription } from 'rxjs';
import { runBackgroundFrame } from '../../internal/util';
import type { ControlEvent } from '../../input/controls';
import type { LoopRunner } from '../../loop/core';
import { FrameCounter } from '../../time/frames';
import type { Recording } from '../format';
import { type Divergence, Player } from '../player';
import { PagePauses } from './page-pauses';

/** How long a seek may run frames before it lets the page draw its progress. */
const SEEK_SLICE_MS = 50;
/** A longer gap, in the recording or in the page's own frames, counts as this long. */
const MAX_GAP_MS = 250;

export interface PlaybackEvents {
  sendInput(event: ControlEvent): void;
  progressed(): void;
  /** The recording has ended, and the loop is about to go on with its own clock. */
  ended(divergence: Divergence | undefined): void;
}

/**
 * Plays a recording on a page's own loop, paced by that loop's clock, and then hands the loop back.
 * Playing begins when the loop is started. Unsubscribing ends it early.
 *
 * @param seekTick - If given, the recording is run as fast as it can be, up to this tick.
 */
export function playInPage(
  loop: LoopRunner,
  recording: Recording,
  seekTick: number | undefined,
  events: PlaybackEvents,
): Subscription {
  const clock = loop.source;
  const pageFrames = new FrameCounter();
  const playing = new Subscription();
  let isPacing = false;
  /** The page's time that no recorded frame has used yet. */
  let creditMs = 0;

  const player = new Player(loop, recording, {
    sendInput: (event) => events.sendInput(event),
    verify: true,
    lastTick: seekTick,
    onStart() {
      if (isPacing) return;
      isPacing = true;
      // The loop's own subscription reports a clock's error, once the clock is handed back.
      const end = (): void => playing.unsubscribe();
      playing.add(clock.value$.subscribe({ next: onPageFrame, error: end, complete: end }));
    },
  });

  const pauses = new PagePauses(loop);

  const nextGap = (): number => Math.min(player.nextFrame?.delta ?? 0, MAX_GAP_MS);

  function onPageFrame(value: unknown): void {
    if (playing.closed) return;
    clock.count(pageFrames, value);
    if (pauses.isPaused) return;

    const deadline = performance.now() + SEEK_SLICE_MS;
    creditMs += Math.min(pageFrames.delta, MAX_GAP_MS);
    while (!player.isFinished) {
      if (seekTick === undefined ? nextGap() > creditMs : performance.now() > deadline) break;
      const gap = nextGap();
      creditMs -= gap;
      // A frame that another follows at once would never be seen, so it is not drawn.
      if (seekTick !== undefined || creditMs > gap) runBackgroundFrame(() => player.playFrame());
      else player.playFrame();
    }
    if (!player.isFinished) return events.progressed();
    player.verifyEnd();
    playing.unsubscribe();
  }

  playing.add(() => {
    const wasRunning = !!loop.connection || player.hasStoppedLoop;
    loop.stop();
    player.release();
    pauses.release();
    events.ended(player.divergence);
    if (wasRunning) loop.start();
  });
  return playing;
}
