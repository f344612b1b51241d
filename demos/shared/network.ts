// The parts of a page that the demos on a network share. Their styles are in network.css.
import { combineLatest, defer, finalize, fromEvent, map, type Observable, tap } from 'rxjs';
import { NetError, type NetFault } from 'tickstream/net';
import type { Conditions } from 'tickstream/testing';
import { element, readout } from './dom';
import { slider } from './slider';

export type Explanations = Partial<Record<NetFault, string>>;

/** What the sliders `latency`, `jitter` and `loss` ask of a route. */
export function conditionSliders(): Observable<Conditions> {
  return combineLatest({
    latency: slider('latency'),
    jitter: slider('jitter'),
    loss: slider('loss').pipe(map((percent) => percent / 100)),
  });
}

/** A box over the stage: the `<output>` with this id, and the hidden button that follows it. */
export function createNews(id: string) {
  const retry = element(`#${id} + button`, HTMLButtonElement);
  const tell = readout(id);
  return {
    tell,
    /** Says `text`, and emits when the player wants another go. */
    offerRetry: (text: string): Observable<unknown> =>
      defer(() => {
        tell(text);
        retry.hidden = false;
        return fromEvent(retry, 'click').pipe(finalize(() => (retry.hidden = true)));
      }),
  };
}

/** Why a match has ended, in plain words. */
export function explain(error: unknown, explanations: Explanations): string {
  if (!(error instanceof NetError)) return `The game has failed: ${String(error)}`;
  return explanations[error.fault] ?? `The match is over: ${error.message.replace(/^\w+: /, '')}.`;
}

/** Keeps the latest value in a readout, and a dash there while there is none. */
export function show<T>(
  id: string,
  value$: Observable<T>,
  format: (value: T) => string,
): Observable<string> {
  const write = readout(id);
  return value$.pipe(map(format), tap({ next: write, finalize: () => write('–') }));
}
