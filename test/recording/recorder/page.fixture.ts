import { fromEvent, map, merge, scan } from 'rxjs';
import { button, createActions, createLoop, keyboard, type Loop, withActions } from 'tickstream';
import type { ControlEvent } from 'tickstream';
import type { Observable } from 'rxjs';
import { createRecorder, traced } from 'tickstream/devtools';

export function countJumps(loop: Loop, input: Observable<ControlEvent>) {
  const actions = createActions(loop, { jump: button(['KeyJ']) }, { input });
  return loop.tick$.pipe(
    withActions(actions),
    scan((jumps, [, { jump }]) => jumps + Number(jump.pressed), 0),
    traced(loop, 'jumps'),
  );
}

/** A page with a field, and with a careless device that sends every key that is typed. */
export default function startPage() {
  document.body.append(Object.assign(document.createElement('input'), { type: 'password' }));
  const loop = createLoop();
  const reports: { text: string; message: string }[] = [];
  const recorder = createRecorder(loop, {
    onUncaught: (text, error) => reports.push({ text, message: String(error) }),
  });
  const careless$ = fromEvent<KeyboardEvent>(window, 'keydown').pipe(
    map(({ key }) => ({ control: `Typed-${key}`, value: 1 })),
  );
  const jumps: number[] = [];
  countJumps(loop, merge(keyboard(), careless$).pipe(recorder.input)).subscribe((count) =>
    jumps.push(count),
  );
  loop.start();
  Object.assign(window, { game: { loop, recorder, jumps, reports } });
}
