import { NEVER, type Observable } from 'rxjs';
import {
  axis,
  button,
  type ControlEvent,
  createActions,
  createLoop,
  withActions,
} from 'tickstream';

/** Binds each of these controls to an action of its own name, pauses, or runs a tick. */
export type Command = string[] | 'pause' | 'tick';
/** The actions that are not at rest, such as 'Space held pressed' or 'PointerY 0.50'. */
export type Report = string[];

/** A game that is ticked by hand. KeyR ends its pause, in a listener that precedes the actions. */
export function createGame(input: Observable<ControlEvent>) {
  const loop = createLoop({ clock: NEVER });
  const world = loop.timeline('world');
  let report: Report = [];

  const bind = (controls: string[]) => {
    input.subscribe(({ control }) => control === 'KeyR' && world.resume());
    const bindings = Object.fromEntries(
      controls.map((name) => [name, name.startsWith('Pointer') ? axis(name) : button(name)]),
    );
    world.tick$
      .pipe(withActions(createActions(loop, bindings, { input })))
      .subscribe(([, state]) => {
        report = Object.entries(state).flatMap(([name, value]) => {
          if (typeof value === 'number') return value ? `${name} ${value.toFixed(2)}` : [];
          const edges = (['held', 'pressed', 'released'] as const).filter((edge) => value[edge]);
          return edges.length ? [name, ...edges].join(' ') : [];
        });
      });
  };

  return (command: Command): Report => {
    report = [];
    if (command === 'tick') loop.advance();
    else if (command === 'pause') world.pause();
    else bind(command);
    return report;
  };
}
