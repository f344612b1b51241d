import { map, type Observable, startWith, Subject, Subscription } from 'rxjs';
import { type CloseReason, COMPLETED, Lifetime } from '../../internal/emitter';
import {
  describe,
  requireFinite,
  requireObject,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import { type LoopRunner, runnerOf, type TimelineNode } from '../../loop/core';
import { type Slot, type TickPhase, tickSlot } from '../../loop/schedule';
import { announcing, claim, type ControlEvent, refuseNearMiss } from '../controls';
import { ActionTracker } from './action-tracker';
import type { ActionState, Binding, Bindings } from './bindings';
import { ControlQueue } from './control-queue';
import type { Actions } from './create-actions';
import { type EventMark, isMarked, markCurrentEvent } from './current-event';
import { PauseGate } from './pause-gate';
import { controlsOf, readBinding } from './read-binding';
import type { TickInput } from './tick-input';

/** Ties a tracker to a timeline: it decides which tick an event meets, and whether it is muted. */
export class LiveActions<B extends Bindings<B>> implements Actions<B> {
  /** Carries the input's error to `withActions`. */
  readonly lifetime = new Lifetime();
  readonly #node: TimelineNode;
  readonly #loop: LoopRunner;
  readonly #root: TimelineNode;
  readonly #tracker = new ActionTracker();
  readonly #queue: ControlQueue;
  readonly #gate: PauseGate;
  readonly #running = new Subscription();
  readonly #rebound = new Subject<void>();
  /** Whether the input is known to have no controls of the user's own. */
  readonly #onlyDevices: boolean;
  #input: TickInput;
  /** The index of the root's tick that `input` is for. */
  #index: number;
  /** The earliest epoch whose presses the actions' own timeline gets in that tick. */
  #firstEpoch = 0;
  /** The loop's hold on its clock when we last looked. */
  #connection: unknown;
  /** The event during which `rebind` was last called. */
  #choice: EventMark | undefined;

  constructor(node: TimelineNode, bindings: B, onlyDevices: boolean) {
    this.#node = node;
    this.#loop = runnerOf(node);
    this.#root = node.root;
    this.#onlyDevices = onlyDevices;
    this.#queue = new ControlQueue(this.#loop.readings, this.#tracker);
    this.#gate = new PauseGate(node);
    for (const name of Object.keys(bindings) as (keyof B & string)[]) {
      this.#tracker.bind(name, this.#read('createActions', name, bindings[name]));
    }
    this.#input = this.#tracker.peek();
    this.#index = this.#root.counter.index - Number(node.group.isFiringTimers);
    this.#connection = this.#loop.connection;
  }

  get current(): ActionState<B> {
    const { ticking, runningTimeline = this.#node } = this.#node.group;
    if (!ticking) return this.#input.stateFrom(this.#firstEpoch) as ActionState<B>;

    // A timer, or a slot that runs before ours, must not see the tick before.
    this.#update();
    const isClosed = this.#gate.isClosedTo(runningTimeline);
    const firstEpoch = Math.max(this.#firstEpoch, this.#gate.firstEpochOf(runningTimeline));
    return this.#input.stateFrom(isClosed ? Infinity : firstEpoch) as ActionState<B>;
  }

  /** The state for the tick that is running. On other time, presses would be repeated or lost. */
  forTick(): ActionState<B> {
    if (!this.#node.group.ticking) {
      throw new Error(
        `withActions: ticks must come from "${this.#node.name}" or a timeline below it; other time needs actions of its own`,
      );
    }
    return this.current;
  }

  get bindings(): B {
    return Object.fromEntries(this.#tracker.bindings) as B;
  }

  rebind<Name extends keyof B & string>(name: Name, binding: B[Name]): void {
    const { bindings } = this.#tracker;
    requireOneOf<string>('rebind', 'name', name, [...bindings.keys()]);
    const copy = this.#read('rebind', name, binding);
    requireOneOf('rebind', `${name}.kind`, copy.kind, [bindings.get(name)!.kind]);
    // What has happened so far counts under the old binding. So does the key press that is
    // choosing the new one, which may not have reached us yet.
    this.#queue.drain();
    this.#choice = markCurrentEvent();
    this.#tracker.bind(name, copy);
    this.#rebound.next();
  }

  dispose(): void {
    this.#end(COMPLETED);
  }

  connect(input: Observable<ControlEvent>, preventDefault: boolean): void {
    const node = this.#node;
    const running = this.#running;
    running.add(node.disposal.at('release').subscribe(() => this.dispose()));
    if (running.closed) return;

    const error = (cause: unknown): void => this.#end({ error: cause });
    const run = (time: TimelineNode, slot: Slot<TickPhase>, next: () => void): void =>
      running.add(
        time.ticks(tickSlot('createActions', slot, { phase: 'input' })).subscribe({ next, error }),
      );

    // The root's ticks go on while a child is paused, and tell which events fell in the pause.
    run(this.#root, { name: 'actions' }, () => this.#update());
    run(this.#loop.real, { name: 'actions paused', order: -1 }, () => {
      this.#noticeRestart();
      if (this.#root.isHalted) this.#input = this.#tracker.peek();
    });
    const pauseChange$ = node.group.pauseChanges.asObservable();
    running.add(pauseChange$.subscribe((timeline) => this.#followPause(timeline)));
    const bound$ = this.#rebound.pipe(
      startWith(undefined),
      map(() => [...this.#tracker.bindings.values()].flatMap(controlsOf)),
    );
    announcing(preventDefault ? bound$ : undefined, () =>
      running.add(
        input.subscribe({ next: (event) => this.#receive(event, preventDefault), error }),
      ),
    );
  }

  #read(call: string, action: string, binding: Binding): Binding {
    const copy = readBinding(call, action, binding);
    if (this.#onlyDevices) {
      const subject = `${call}: ${describe(action)} is bound to`;
      for (const control of controlsOf(copy)) refuseNearMiss(subject, control);
    }
    return copy;
  }

  /** What this throws, RxJS reports as uncaught. Only the bad event is left out. */
  #receive(event: ControlEvent, preventDefault: boolean): void {
    requireObject('createActions', 'an input event', event);
    requireString('createActions', "an input event's control", event.control);
    requireFinite('createActions', `the value of ${event.control}`, event.value);
    if (preventDefault && this.#tracker.isBound(event.control)) claim(event);
    const queued = isMarked(event, this.#choice) ? { ...event, alreadyDown: true } : event;
    this.#queue.add(queued, this.#gate.admit(event), this.#node.isHalted);
  }

  #followPause(timeline: TimelineNode): void {
    // Effects run before a tick's timers and slots, when the root has counted the tick already.
    const isInTick = this.#node.group.ticking || this.#root.counter.index !== this.#index;
    if (timeline.paused) this.#gate.notePause(timeline);
    else if (!isInTick) this.#gate.noteResumeOutsideTick(timeline);
    else if (!this.#node.isHalted) this.#queue.unmute();
  }

  #update(): void {
    const { index, timestamp } = this.#root.counter;
    if (index === this.#index) return;
    this.#index = index;
    const { ticked } = this.#node;
    this.#noticeRestart();
    this.#queue.flush(timestamp, !ticked);
    this.#gate.startTick();
    this.#firstEpoch = this.#gate.firstEpochOf(this.#node);
    this.#input = ticked ? this.#tracker.take() : this.#tracker.peek();
  }

  /** What came while the loop was stopped, or before its start, came during a pause. */
  #noticeRestart(): void {
    const { connection, readings } = this.#loop;
    if (!connection || connection === this.#connection) return;
    this.#connection = connection;
    this.#queue.muteBefore(readings.latest);
  }

  #end(ending: CloseReason): void {
    this.lifetime.end(ending, () => {
      this.#running.unsubscribe();
      this.#queue.clear();
      this.#tracker.clear();
      this.#input = this.#tracker.peek();
    });
  }
}
