import { describe } from '../../internal/validate';
import type { LoopRunner } from '../../loop/core';
import { type LoopRecorder, recorderOf } from '../../recording/recorder';
import { composeTest, type GameImport, MAX_TEST_TICKS } from '../../testing/test-writer';
import { button, createElement, setText } from '../widgets';
import type { Playhead, TickRange } from './playhead';

const NO_RECORDER = 'the loop has no recorder. Call createRecorder(loop) straight after createLoop';
const NO_INPUT = 'No input is recorded, since nothing subscribes to what recorder.input returns.';
/** The browser may read a download's data some time after the click. */
const DOWNLOAD_LIFETIME_MS = 10_000;

/** The buttons that go on from a tick, copy a test and save the recording, and what they report. */
export function recordingView(
  loop: LoopRunner,
  playhead: Playhead,
  game: GameImport,
): { element: HTMLElement; refresh(): void } {
  const status = createElement('p', { class: 'note dim' });
  const outcome = createElement('p', { 'aria-live': 'polite', class: 'outcome' });
  const fallback = createElement('textarea', { readonly: '', rows: '8', 'aria-label': 'The test' });
  fallback.hidden = true;

  function report(message: string, isError = false): void {
    outcome.classList.toggle('error', isError);
    setText(outcome, message);
    fallback.hidden = true;
  }
  /** Makes a button whose failure is reported below it. */
  const action = (label: string, failure: string, act: () => void): HTMLButtonElement =>
    button(label, () => {
      try {
        act();
      } catch (error) {
        report(`${failure}: ${(error as Error).message.replace(`${label}: `, '')}.`, true);
      }
    });

  function requireRecorder(): LoopRecorder {
    return recorderOf(loop) ?? refuse(NO_RECORDER);
  }

  async function copy(text: string, { from, to }: TickRange, gaps: string[]): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      report([`Copied a test of ticks ${from}–${to}.`, ...gaps].join(' '));
    } catch {
      report([...gaps, 'The browser refused the clipboard. Copy the test from here:'].join(' '));
      Object.assign(fallback, { hidden: false, value: text });
      fallback.focus();
      fallback.select();
    }
  }

  const copyTest = action('Copy as test', 'No test was made', () => {
    const recorder = requireRecorder();
    const range = playhead.selection ?? refuse('drag over a stretch of ticks first');
    void copy(testOf(recorder, range, game), range, describeGaps(recorder));
  });
  const save = action('Save recording', 'Nothing was saved', () => {
    download('recording.txt', requireRecorder().save());
    report('Saved as recording.txt.');
  });
  const goOn = action('Play from here', 'The game cannot go back', () => {
    if (!playhead.isInPast) refuse('choose an earlier tick first');
    if (playhead.isKept(playhead.tick) && !playhead.isPlayingBack) {
      // The game is about to run, and its Space or Enter must not press this button again.
      goOn.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
      return playhead.playFromHere();
    }
    const recorder = requireRecorder();
    requireRecorded(recorder, playhead.tick);
    recorder.goBack(playhead.tick);
  });
  playhead.moved$.subscribe(() => report(''));

  return {
    element: createElement(
      'div',
      {},
      createElement('div', { class: 'row actions' }, goOn, copyTest, save),
      status,
      outcome,
      fallback,
    ),
    refresh(): void {
      const recorder = recorderOf(loop);
      const { isInPast, isPlayingBack, tick } = playhead;
      const needsRerun = isInPast && (isPlayingBack || !playhead.isKept(tick));
      setText(goOn, needsRerun ? 'Rerun to here' : 'Play from here');
      goOn.ariaDisabled = `${!isInPast}`;
      const hasStopped = recorder?.status.value.kind === 'stopped';
      const scene = hasStopped ? undefined : describeScene(playhead);
      status.classList.toggle('error', hasStopped || (!scene && !!recorder?.divergence));
      setText(status, scene ?? describeRecorder(recorder));
    },
  };
}

function testOf(recorder: LoopRecorder, { from, to }: TickRange, game: GameImport): string {
  const { traces } = recorder;
  if (!traces.names.size) {
    const [refused] = traces.refusedNames;
    if (refused !== undefined) refuse(`the values of ${describe(refused)} are not plain data`);
    refuse("no stream is traced. Add traced(loop, 'name') to the outputs that a test should check");
  }
  if (to - from + 1 > MAX_TEST_TICKS) {
    refuse(`${to - from + 1} ticks are selected, and a test can draw ${MAX_TEST_TICKS}`);
  }
  if (from < traces.firstTick) {
    refuse(`that is too far back. The traced values are kept from tick ${traces.firstTick}`);
  }
  requireRecorded(recorder, to);
  const names = [...traces.names];
  const recording = recorder.save();
  return composeTest({ recording, names, traces: traces.between(from, to), from, to, game });
}

/** A sentence for each thing that a copied test lacks. */
function describeGaps({ input, traces }: LoopRecorder): string[] {
  const gaps = [...traces.refusedNames].map(
    (name) => `The stream ${describe(name)} has no row, since its values are not plain data.`,
  );
  return input.wasRead ? gaps : [NO_INPUT, ...gaps];
}

function requireRecorded({ stoppedAt }: LoopRecorder, tick: number): void {
  if (tick >= stoppedAt) refuse(`recording stopped at tick ${stoppedAt}`);
}

/** Says how the scene differs from the chosen tick, if it does. */
function describeScene(playhead: Playhead): string | undefined {
  const { tick, isInPast } = playhead;
  if (!isInPast) return undefined;
  const local = playhead.matches.filter(({ history }) => history);
  if (!local.length) return 'The scene stays at the present. A rerun takes it here.';
  if (!local.some((match) => match.isWatched())) return 'The game is not drawing its match now.';
  if (playhead.isKept(tick)) return undefined;
  return local.some(({ history }) => history!.wasUndone(tick))
    ? 'Undone by a rewind. The scene shows where that ended.'
    : 'Not kept. The scene shows the oldest kept tick.';
}

function describeRecorder(recorder: LoopRecorder | undefined): string {
  const status = recorder?.status.value;
  switch (status?.kind) {
    case undefined:
      return 'Not recording: the loop has no recorder.';
    case 'recording': {
      const { divergence, input } = recorder!;
      const ending = divergence && `Playing ended early, because ${divergence}.`;
      const notes = [ending, !input.wasRead && NO_INPUT].filter(Boolean).join(' ');
      return notes ? `● Recording · ${notes}` : '● Recording';
    }
    case 'playing':
      return `Playing a recording: ${status.ticksPlayed} of ${status.ticks} ticks`;
    case 'stopped':
      return `Recording stopped at tick ${recorder!.stoppedAt}, because ${status.reason}.`;
  }
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/plain' }));
  createElement('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
}

function refuse(reason: string): never {
  throw new Error(reason);
}
