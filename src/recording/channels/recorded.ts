import { type MonoTypeOperatorFunction, Observable } from 'rxjs';
import { requireFunction, requireString } from '../../internal/validate';
import { requireTimeSource, runnerOf, type TimeSource } from '../../loop/core';
import { channelsOf } from './channels';
import { feedsSource } from './sources';

/**
 * Names a stream that comes from outside the game, such as a load or a job's result. A recorder on
 * the loop keeps its values, which must be plain data. While a recording plays, the source is not
 * subscribed, and the kept values come back at the same moments. Otherwise nothing changes.
 *
 *     the source, when recording    ---a---b|
 *     recorded(loop, 'plan')        ---a---b|
 *     the same, when playing        ---a---b|    (the source is left alone)
 *
 * @example
 * defer(() => pool.run('plan', level)).pipe(recorded(loop, 'plan'), onTick(world));
 */
export function recorded<T>(time: TimeSource, name: string): MonoTypeOperatorFunction<T> {
  const channels = channelsOf(runnerOf(requireTimeSource('recorded', time)));
  requireString('recorded', 'name', name);
  return (source) =>
    new Observable((subscriber) => {
      if (feedsSource(subscriber)) return void source.subscribe(subscriber);
      channels.isUsed = true;
      const given = channels.player?.stream(name, source) ?? source;
      (channels.recorder?.stream(name, given) ?? given).subscribe(subscriber);
    });
}

/**
 * Reads something from outside the game, such as a seed or a stored setting. A recorder on the loop
 * keeps each result, which must be plain data. While a recording plays, `read` is not called, and
 * the kept results come back where they were read.
 *
 * @example
 * const random = createRandom(recordedValue(loop, 'seed', () => Date.now() >>> 0));
 */
export function recordedValue<T>(time: TimeSource, name: string, read: () => T): T {
  const channels = channelsOf(runnerOf(requireTimeSource('recordedValue', time)));
  requireString('recordedValue', 'name', name);
  requireFunction('recordedValue', 'read', read);
  if (channels.isInSource) return read();
  channels.isUsed = true;
  const { player, recorder } = channels;
  const give = player ? (): T => player.read(name, read) : read;
  return recorder ? recorder.read(name, give) : give();
}
