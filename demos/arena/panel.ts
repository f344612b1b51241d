import { filter, fromEvent, map, merge, tap } from 'rxjs';
import { gamepads, keyboard, type Loop, screenButton } from 'tickstream';
import type { LocalStatus, Mismatch, PlaybackStatus } from 'tickstream/sim';
import { element, readout } from '../shared/dom';
import { arena } from './rules/arena';
import { readRewind } from './view/controls';

const LIVE: Record<LocalStatus, string> = { playing: 'Live', rewinding: 'Rewinding' };
const PLAYBACK: Record<PlaybackStatus, string> = {
  playing: 'Replay',
  ended: 'End of replay',
  'cut-off': 'Cut off here',
};

/** The page's bar, buttons and messages: streams of what is asked for, and ways to answer. */
export function createPanel(loop: Loop) {
  const byId = (id: string): HTMLButtonElement => element(`#${id}`, HTMLButtonElement);
  const bar = element('#scrub', HTMLInputElement);
  const picker = element('#file', HTMLInputElement);
  const [resume, tell] = [byId('resume'), readout('problem')];
  const [showLabel, showClock] = [readout('status'), readout('time')];
  const scrub$ = fromEvent(bar, 'input').pipe(map(() => bar.valueAsNumber));

  // Time stands still during a drag, or it would pull the knob from under the pointer.
  fromEvent(bar, 'pointerdown').subscribe(() => loop.pause('scrub'));
  merge(fromEvent(window, 'pointerup'), fromEvent(window, 'pointercancel')).subscribe(() => {
    loop.resume('scrub');
    // Space and the arrows go back to the game.
    setTimeout(() => document.querySelector<HTMLElement>(':is(button, #scrub):focus')?.blur());
  });
  fromEvent(byId('load'), 'click').subscribe(() => picker.click());
  fromEvent(byId('dismiss'), 'click').subscribe(() => tell(''));

  return {
    /** Each tick in which rewind is held. */
    rewind$: readRewind(
      loop,
      merge(
        keyboard(),
        gamepads(loop),
        screenButton(byId('rewind'), 'ScreenRewind', { styled: false }),
      ),
    ),
    /** The tick that the bar is moved to. */
    scrub$,
    /** The same, during live play only. */
    review$: scrub$.pipe(
      filter(() => resume.disabled),
      tap(() => tell('')),
    ),
    resume$: fromEvent(resume, 'click').pipe(tap(() => tell(''))),
    save$: fromEvent(byId('save'), 'click'),
    file$: fromEvent(picker, 'change').pipe(
      map(() => picker.files?.[0]),
      // So that the same file can be picked again.
      tap(() => (picker.value = '')),
      filter((file) => file !== undefined),
    ),

    tell,
    showMismatch: ({ tick }: Mismatch): void =>
      tell(`The checksum at tick ${tick} differs from the file's: this is not the recorded match.`),
    showLive: (status: LocalStatus): void => {
      showLabel(LIVE[status]);
      resume.disabled = true;
    },
    showPlayback: (status: PlaybackStatus): void => {
      showLabel(PLAYBACK[status]);
      resume.disabled = false;
    },
    showTime: (tick: number, ticks: number): void => {
      bar.max = String(ticks);
      bar.valueAsNumber = tick;
      showClock(`${toClock(tick)} / ${toClock(ticks)}`);
    },
  };
}

function toClock(tick: number): string {
  const seconds = Math.floor(tick / arena.hz);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
