import { Observable } from 'rxjs';
import type { Clock } from '../frames';

/** It rings once for each request, so a frozen page comes back to one message and no more. */
const ALARM = 'onmessage = ({ data }) => setTimeout(() => postMessage(0), data);';

/**
 * `deadlines`, woken by a worker, whose timers a browser does not slow down in a hidden tab. The
 * time is read on the page. It errors where a worker is missing or refused.
 */
export function workerDeadlines(period: number): Clock {
  return new Observable((subscriber) => {
    const url = URL.createObjectURL(new Blob([ALARM], { type: 'text/javascript' }));
    subscriber.add(() => URL.revokeObjectURL(url));
    const alarm = new Worker(url, { name: 'backgroundClock' });
    subscriber.add(() => alarm.terminate());

    const origin = performance.now();
    let index = -1;
    alarm.addEventListener('message', () => {
      index = Math.max(index + 1, Math.floor((performance.now() - origin) / period));
      subscriber.next(origin + index * period);
      alarm.postMessage(Math.ceil(origin + (index + 1) * period - performance.now()));
    });
    alarm.addEventListener('error', (event) => subscriber.error(event));
    alarm.postMessage(0);
  });
}
