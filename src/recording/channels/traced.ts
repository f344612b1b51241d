import { type MonoTypeOperatorFunction, Observable, type ObservableNotification, tap } from 'rxjs';
import { requireString } from '../../internal/validate';
import { requireTimeSource, runnerOf, type TimeSource } from '../../loop/core';
import { channelsOf } from './channels';
import { feedsSource } from './sources';

/**
 * Names one of a game's outputs, and passes it on unchanged. The overlay draws the stream, a
 * recorder keeps a checksum of each value, and a copied test expects the values. They must be plain
 * data. Like `tap`, this does not subscribe. Of several subscribers, only the oldest is followed.
 *
 *     source                  -a--b-|
 *     traced(loop, 'score')   -a--b-|
 *
 * @example
 * const score$ = hit$.pipe(scan((score) => score + 10, 0), traced(loop, 'score'));
 */
export function traced<T>(time: TimeSource, name: string): MonoTypeOperatorFunction<T> {
  const channels = channelsOf(runnerOf(requireTimeSource('traced', time)));
  const { traceListeners } = channels;
  requireString('traced', 'name', name);

  return (source) => {
    // A page's view adds subscribers that a test lacks, and they must not repeat the values.
    const open: object[] = [];
    return new Observable((subscriber) => {
      if (channels.isInSource || feedsSource(subscriber)) return void source.subscribe(subscriber);
      const self = {};
      const tell = (notification?: ObservableNotification<T>): void => {
        if (open[0] === self) for (const listener of traceListeners) listener(name, notification);
      };
      channels.isUsed = true;
      open.push(self);
      tell();
      source
        .pipe(
          tap({
            next: (value) =>
              traceListeners.size && !channels.isShowingPast && tell({ kind: 'N', value }),
            error: (error: unknown) => tell({ kind: 'E', error }),
            complete: () => tell({ kind: 'C' }),
            finalize: () => open.splice(open.indexOf(self), 1),
          }),
        )
        .subscribe(subscriber);
    });
  };
}
