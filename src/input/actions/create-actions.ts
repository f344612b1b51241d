import { EMPTY, map, merge, type Observable, startWith, Subject, Subscription } from 'rxjs';
import { type CloseReason, COMPLETED, Lifetime } from '../../internal/emitter';
import {
  describe,
  requireFinite,
  requireKnownOptions,
  requireObject,
  requireObservable,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import {
  isHalted,
  type LoopRunner,
  requireTimeSource,
  runnerOf,
  runningTimeline,
  type TimelineNode,
  type TimeSource,
} from '../../loop/core';
import { type Slot, type TickPhase, tickSlot } from '../../loop/schedule';
import { announcing, claim, type ControlEvent, refuseNearMiss } from '../controls';
import { asDevice, findWindow, gamepads, isDevice, keyboard, pointer } from '../devices';
import { ActionTracker } from './action-tracker';
import { type ActionState, type Binding, type Bindings, controlsOf, readBinding } from './bindings';
import { ControlQueue } from './control-queue';
import { type EventMark, isMarked, markCurrentEvent } from './current-event';
import { PauseGate } from './pause-gate';
import type { TickActions } from './tick-actions';

export interface ActionsOptions {
  /**
   * The source of control events. By default it is the keyboard, the pointer anywhere on the page,
   * and all gamepads.
   */
  input?: Observable<ControlEvent>;
  /** Whether bound controls are kept from scrolling, dragging or opening a menu; true by default. */
  preventDefault?: boolean;
}

/** The player's input as named actions, computed once a tick for all readers. */
export interface Actions<B extends Bindings<B>> {
  /**
   * The state in this tick, as `withActions` gives it to the running timeline. Between ticks, this
   * is the latest tick's state. During a pause no button is `pressed` or `released`.
   */
  readonly current: ActionState<B>;
  /** The current bindings, as plain data to save. */
  readonly bindings: B;
  /** Gives an action another binding of the same kind, from the next tick. */
  rebind<Name extends keyof B & string>(name: Name, binding: B[Name]): void;
  /**
   * Unsubscribes from the input, and leaves every action at rest. The timeline's disposal does too.
   */
  dispose(): void;
}

/**
 * Subscribes to the input, and computes each tick's actions in the slot 'actions' of the 'input'
 * phase. Make the actions once, on a timeline that outlives the levels, and read them with
 * `withActions`. A button that goes down during a pause is `held` afterwards, but never `pressed`.
 * The same is true for a reader on a paused timeline below `time`.
 *
 * With the default input or a single device, a near miss such as 'w' for 'KeyW' is refused. Any
 * other input may send controls of your own, so there every name is allowed.
 *
 * @example
 * const actions = createActions(world, { jump: button(['Space', 'PadA']) });
 * world.tick$.pipe(withActions(actions), filter(([, { jump }]) => jump.pressed));
 */
export function createActions<B extends Bindings<B>>(
  time: TimeSource,
  bindings: B,
  options: ActionsOptions = {},
): Actions<B> {
  const node = requireTimeSource('createActions', time);
  requireObject('createActions', 'bindings', bindings);
  requireKnownOptions('createActions', options, ['input', 'preventDefault']);
  const { input = pageDevices(time), preventDefault = true } = options;
  requireObservable('createActions', 'input', input);
  requireOneOf('createActions', 'preventDefault', preventDefault, [true, false]);

  const onlyDevices = isDevice(input);
  const checked = Object.entries<Binding>(bindings).map(
    ([name, binding]) =>
      [name, readActionBinding('createActions', name, binding, onlyDevices)] as const,
  );

  const actions = new LiveActions<B>(node, new Map(checked), onlyDevices);
  actions.connect(input, preventDefault);
  return actions;
}

function pageDevices(time: TimeSource): Observable<ControlEvent> {
  const page = findWindow()?.document.documentElement;
  return asDevice(merge(keyboard(), page ? pointer(page) : EMPTY, gamepads(time)));
}

/** Ties a tracker to a timeline. Decides which tick gets each event, and whether it is muted. */
export class LiveActions<B extends Bindings<B>> implements Actions<B> {
  /** Carries the input's error to `withActions`. */
  readonly lifetime = new Lifetime();
  readonly #node: TimelineNode;
  readonly #loop: LoopRunner;
  readonly #root: TimelineNode;
  readonly #tracker = new ActionTracker();
  readonly #queue: ControlQueue;
  readonly #gate: PauseGate;
  readonly #subscriptions = new Subscription();
  readonly #rebound = new Subject<void>();
  /** Whether the input is known to have no controls of the user's own. */
  readonly #onlyDevices: boolean;
  #input: TickActions;
  /** The index of the root's tick that `#input` belongs to. */
  #index: number;
  /** The earliest epoch whose presses the actions' own timeline gets in that tick. */
  #firstEpoch = 0;
  /** The loop's subscription to its clock, as last seen. A new subscription means a restart. */
  #connection: unknown;
  /** The event during which `rebind` was last called. */
  #rebindEvent: EventMark | undefined;

  constructor(node: TimelineNode, bindings: ReadonlyMap<string, Binding>, onlyDevices: boolean) {
    this.#node = node;
    this.#loop = runnerOf(node);
    this.#root = node.root;
    this.#onlyDevices = onlyDevices;
    this.#queue = new ControlQueue(this.#loop.readings, this.#tracker);
    this.#gate = new PauseGate(node);
    for (const [name, binding] of bindings) this.#tracker.bind(name, binding);
    this.#input = this.#tracker.peek();
    this.#index = this.#root.counter.index - Number(node.group.isFiringTimers);
    this.#connection = this.#loop.connection;
  }

  get current(): ActionState<B> {
    const { group } = this.#node;
    if (!group.ticking) return this.#input.stateFrom(this.#firstEpoch) as ActionState<B>;

    // A timer, or a slot that runs before the 'actions' slot, must not see the previous tick.
    this.#update();
    const reader = runningTimeline(group) ?? this.#node;
    const isClosed = this.#gate.isClosedTo(reader);
    const firstEpoch = Math.max(this.#firstEpoch, this.#gate.firstEpochOf(reader));
    return this.#input.stateFrom(isClosed ? Infinity : firstEpoch) as ActionState<B>;
  }

  /**
   * The state for the running tick. Another root's ticks would repeat or lose presses, so they
   * throw.
   */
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
    const copy = readActionBinding('rebind', name, binding, this.#onlyDevices);
    requireOneOf('rebind', `${name}.kind`, copy.kind, [bindings.get(name)!.kind]);
    // Events so far count under the old binding. So does the key press that is choosing the new
    // binding, which may not have reached the actions yet.
    this.#queue.drain();
    this.#rebindEvent = markCurrentEvent();
    this.#tracker.bind(name, copy);
    this.#rebound.next();
  }

  dispose(): void {
    this.#end(COMPLETED);
  }

  connect(input: Observable<ControlEvent>, preventDefault: boolean): void {
    const node = this.#node;
    const subscriptions = this.#subscriptions;
    subscriptions.add(node.disposal.at('release').subscribe(() => this.dispose()));
    if (subscriptions.closed) return;

    const error = (cause: unknown): void => this.#end({ error: cause });
    const run = (time: TimelineNode, slot: Slot<TickPhase>, next: () => void): void =>
      subscriptions.add(
        time.ticks(tickSlot('createActions', slot, { phase: 'input' })).subscribe({ next, error }),
      );

    // The root's ticks go on while a child is paused, and tell which events fell in the pause.
    run(this.#root, { name: 'actions' }, () => this.#update());
    run(this.#loop.real, { name: 'actions paused', order: -1 }, () => {
      this.#muteIfRestarted();
      // The rest of a tick that is being stepped through still needs that tick's input.
      if (isHalted(this.#root) && !node.group.suspended) this.#input = this.#tracker.peek();
    });
    const pauseChange$ = node.group.pauseChanges.asObservable();
    subscriptions.add(pauseChange$.subscribe((timeline) => this.#onPauseChange(timeline)));
    const bound$ = this.#rebound.pipe(
      startWith(undefined),
      map(() => [...this.#tracker.bindings.values()].flatMap(controlsOf)),
    );
    announcing(preventDefault ? bound$ : EMPTY, () =>
      subscriptions.add(
        input.subscribe({ next: (event) => this.#receive(event, preventDefault), error }),
      ),
    );
  }

  /**
   * Queues an event. A bad event throws, which RxJS reports as uncaught, and only it is left out.
   */
  #receive(event: ControlEvent, preventDefault: boolean): void {
    requireObject('createActions', 'an input event', event);
    requireString('createActions', "an input event's control", event.control);
    requireFinite('createActions', `the value of ${event.control}`, event.value);
    if (preventDefault && this.#tracker.isBound(event.control)) claim(event);
    const queued = isMarked(event, this.#rebindEvent) ? { ...event, alreadyDown: true } : event;
    this.#queue.add(queued, this.#gate.admit(event), isHalted(this.#node));
  }

  #onPauseChange(timeline: TimelineNode): void {
    // Effects run before a tick's timers and slots, when the root has counted the tick already.
    const isInTick = this.#node.group.ticking || this.#root.counter.index !== this.#index;
    if (timeline.paused) this.#gate.notePause(timeline);
    else if (!isInTick) this.#gate.noteResumeOutsideTick(timeline);
    else if (!isHalted(this.#node)) this.#queue.unmute();
  }

  /** Computes the input of the root's current tick, once. */
  #update(): void {
    const { index, timestamp } = this.#root.counter;
    if (index === this.#index) return;
    this.#index = index;
    const { ticked } = this.#node;
    this.#muteIfRestarted();
    this.#queue.flush(timestamp, !ticked);
    this.#gate.startTick();
    this.#firstEpoch = this.#gate.firstEpochOf(this.#node);
    this.#input = ticked ? this.#tracker.take() : this.#tracker.peek();
  }

  /** Mutes events from before the loop's start or restart, as if they had come during a pause. */
  #muteIfRestarted(): void {
    const { connection, readings } = this.#loop;
    if (!connection || connection === this.#connection) return;
    this.#connection = connection;
    this.#queue.muteBefore(readings.latest);
  }

  #end(reason: CloseReason): void {
    this.lifetime.end(reason, () => {
      this.#subscriptions.unsubscribe();
      this.#queue.clear();
      this.#tracker.clear();
      this.#input = this.#tracker.peek();
    });
  }
}

/** Checks and copies an action's binding. With `onlyDevices`, misspelt controls are refused too. */
function readActionBinding(
  call: string,
  action: string,
  binding: Binding,
  onlyDevices: boolean,
): Binding {
  const copy = readBinding(call, action, binding);
  if (onlyDevices) {
    const subject = `${call}: ${describe(action)} is bound to`;
    for (const control of controlsOf(copy)) refuseNearMiss(subject, control);
  }
  return copy;
}
