// The game that the frozen recording is of. It logs every kind of thing that a recording gives back.
import { map, merge, NEVER, type Observable, scan, Subject, tap } from 'rxjs';
import {
  button,
  type ControlEvent,
  createActions,
  type Loop,
  onTick,
  withActions,
} from 'tickstream';
import { recorded, recordedValue, traced } from 'tickstream/devtools';
import { afterTicks } from 'tickstream/jobs';
import { playRecording } from 'tickstream/testing';

type Sources = Record<'job' | 'load' | 'cache', Observable<unknown>> & { read(): unknown };

const noSources: Sources = { job: NEVER, load: NEVER, cache: NEVER, read: () => 'not recorded' };

export function createLog(loop: Loop, input$: Observable<ControlEvent>, sources = noSources) {
  const world = loop.timeline('world');
  const actions = createActions(world, { jump: button(['Space']) }, { input: input$ });
  const notes = new Subject<unknown>();
  const read = () => {
    try {
      return recordedValue(loop, 'setting', () => sources.read());
    } catch (error) {
      return String(error);
    }
  };
  sources.load
    .pipe(recorded(loop, 'load'))
    .subscribe({ error: (error) => notes.next(String(error)) });
  return merge(
    notes,
    sources.cache.pipe(recorded(loop, 'cache')),
    sources.job.pipe(recorded(loop, 'job'), afterTicks(loop, 3)),
    input$,
    input$.pipe(
      onTick(loop),
      map(({ control }) => `${control} in its tick`),
    ),
    world.rate$,
    loop.frame$.pipe(map(({ timestamp, delta }) => [timestamp, delta])),
    world.tick$.pipe(
      withActions(actions),
      tap(([{ index }]) => index < 2 && notes.next(read())),
      scan((height, [{ delta }, { jump }]) => height + (jump.pressed ? 100 : -delta), 0),
      map((height) => ({ height })),
      traced(loop, 'height'),
    ),
  ).pipe(map((value) => JSON.stringify([loop.tickIndex, value])));
}

export default (text: string) => playRecording(text, createLog);
