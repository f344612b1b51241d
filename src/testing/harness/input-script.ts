import { type Observable, Subject } from 'rxjs';
import {
  fail,
  requireFinite,
  requireKnownOptions,
  requireNonNegative,
  requireString,
} from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import { Agenda, type Cue } from './event-queue';
import { heraldsOf, type ManualClock } from './manual-clock';

/**
 * What a player does, and when, in milliseconds from the start. Each method returns a longer script
 * and leaves this one as it is. Steps may come in any order; those at one time keep theirs.
 */
export interface InputScript {
  /** The control goes down, and stays down. */
  press(control: string, at: number): InputScript;
  release(control: string, at: number): InputScript;
  /** Down and up in one instant, so within one tick. */
  tap(control: string, at: number): InputScript;
  hold(control: string, when: { from: number; to: number }): InputScript;
  /** An analogue control takes a value, or a relative one moves by it. */
  set(control: string, change: { value: number; at: number }): InputScript;
  /**
   * Starts the script at the clock's present reading. Each event is stamped, and comes just before
   * the frame that covers it. Like a device, the stream is hot and never completes.
   */
  play(clock: ManualClock): Observable<ControlEvent>;
}

interface Step {
  readonly control: string;
  readonly value: number;
  readonly time: number;
}

class Script implements InputScript {
  readonly #earlier: Script | undefined;
  readonly #step: Step | undefined;

  constructor(earlier?: Script, step?: Step) {
    this.#earlier = earlier;
    this.#step = step;
  }

  press(control: string, at: number): Script {
    return this.#add('press', control, 1, at);
  }

  release(control: string, at: number): Script {
    return this.#add('release', control, 0, at);
  }

  tap(control: string, at: number): Script {
    return this.#add('tap', control, 1, at).release(control, at);
  }

  hold(control: string, when: { from: number; to: number }): Script {
    if (typeof when !== 'object' || !when) fail('hold', 'when', '{ from, to }', when);
    requireKnownOptions('hold', when, ['from', 'to']);
    const { from, to } = when;
    const held = this.#add('hold', control, 1, from, 'from').#add('hold', control, 0, to, 'to');
    if (to < from) fail('hold', 'to', `no earlier than from (${from})`, to);
    return held;
  }

  set(control: string, change: { value: number; at: number }): Script {
    if (typeof change !== 'object' || !change) fail('set', 'change', '{ value, at }', change);
    requireKnownOptions('set', change, ['value', 'at']);
    requireFinite('set', 'value', change.value);
    return this.#add('set', control, change.value, change.at);
  }

  play(clock: ManualClock): Observable<ControlEvent> {
    const heralds = heraldsOf('play', clock);
    const start = clock.now;
    const events = new Subject<ControlEvent>();
    const agenda = new Agenda(
      Script.cues(this, ({ control, value, time }) => {
        events.next({ control, value, timeStamp: start + time });
      }),
    );
    const deliver = (reading: number): void => {
      for (const cue of agenda.due(reading - start)) cue.run();
      if (agenda.done) heralds.delete(deliver);
    };
    heralds.add(deliver);
    return events.asObservable();
  }

  static cues(script: Script, perform: (step: Step) => void): Cue[] {
    const steps: Step[] = [];
    for (; script.#earlier; script = script.#earlier) steps.push(script.#step!);
    return steps.reverse().map((step) => ({ time: step.time, run: () => perform(step) }));
  }

  #add(call: string, control: string, value: number, time: number, name = 'at'): Script {
    requireString(call, 'control', control);
    requireNonNegative(call, name, time);
    return new Script(this, { control, value, time });
  }
}

/**
 * Makes an empty script of input, for a manual clock, `marbles` or `checkFrameRates`.
 *
 * @example
 * const script = inputScript().hold('KeyD', { from: 0, to: 500 }).tap('Space', 250);
 * const actions = createActions(loop, controls, { input: script.play(clock) });
 */
export function inputScript(): InputScript {
  return new Script();
}

/** Checks an `input` option, and turns each of its steps into a cue. */
export function readScript(call: string, input: InputScript, perform: (step: Step) => void): Cue[] {
  if (!(input instanceof Script)) fail(call, 'input', 'an inputScript()', input);
  return Script.cues(input, perform);
}
