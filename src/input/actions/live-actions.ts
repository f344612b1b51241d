import { BehaviorSubject, EMPTY, type Observable, type Subscriber, Subscription } from 'rxjs';
import { type CloseReason, COMPLETED, Lifetime } from '../../internal/emitter';
import {
  describe,
  fail,
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requireOneOf,
  requireString,
} from '../../internal/validate';
import {
  isHalted,
  type LoopRunner,
  runnerOf,
  runningTimeline,
  type TimelineNode,
} from '../../loop/core';
import { type Slot, type TickPhase, tickSlot } from '../../loop/schedule';
import {
  announcing,
  ClaimList,
  type ControlEvent,
  EVERY_CONTROL,
  refuseNearMiss,
  requireControls,
} from '../controls';
import { ActionTracker } from './action-tracker';
import type { Actions, NextControlOptions } from './actions';
import { type ControlValues, readLookMove } from './analog';
import {
  type ActionState,
  type Binding,
  type Bindings,
  namesOf,
  type LookBinding,
  readBinding,
  type StickState,
} from './bindings';
import {
  type BoundControl,
  controlAt,
  type ControlPlace,
  findConflicts,
  fitControl,
  listControls,
  withControl,
} from './bound-controls';
import { ControlChoice } from './control-choice';
import { ControlQueue } from './control-queue';
import { type EventMark, isMarked, markCurrentEvent } from './current-event';
import { LookMovement } from './look-movement';
import { PauseGate } from './pause-gate';
import { RestartWatch } from './restart-watch';
import type { SavedBinding, SavedBindings } from './saved-bindings';
import type { TickActions } from './tick-actions';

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
  readonly #looks: LookMovement;
  readonly #restarts: RestartWatch;
  readonly #subscriptions = new Subscription();
  readonly #saved: SavedBindings;
  /** The names to keep from the browser. */
  readonly #claimed$ = new BehaviorSubject<readonly string[]>([]);
  /** The subscriber of `nextControl`, while the tracker has a choice. */
  #chooser: Subscriber<string> | undefined;
  /** Whether the input is known to have no controls of the user's own. */
  readonly #onlyDevices: boolean;
  /** Mutes what came before a start of the loop, but for the looks' movement from before the stop. */
  readonly #beforeStart = {
    muteBefore: (reading: number): void => {
      this.#looks.noteStop(this.#root);
      this.#queue.muteBefore(reading);
      this.#looks.noteStart();
    },
  };
  #input: TickActions;
  /** The states of this tick's readers whose looks have movement of their own. */
  readonly #ownStates = new Map<TimelineNode, ActionState<B>>();
  /** The index of the root's tick that `#input` belongs to. */
  #index: number;
  /** The earliest epoch whose presses the actions' own timeline gets in that tick. */
  #firstEpoch = 0;
  /** The event during which a binding last changed, or a wait for a control began. */
  #rebindEvent: EventMark | undefined;

  constructor(node: TimelineNode, saved: SavedBindings, onlyDevices: boolean) {
    this.#node = node;
    this.#loop = runnerOf(node);
    this.#root = node.root;
    this.#onlyDevices = onlyDevices;
    this.#queue = new ControlQueue(this.#loop.readings, this.#tracker);
    this.#gate = new PauseGate(node);
    this.#looks = new LookMovement(this.#tracker, this.#queue, this.#gate);
    this.#saved = saved;
    this.#tracker.bind(saved.resolve());
    this.#announceClaims();
    this.#input = this.#tracker.peek();
    this.#index = this.#root.counter.index - Number(node.group.isFiringTimers);
    this.#restarts = new RestartWatch(this.#loop);
  }

  get current(): ActionState<B> {
    const { group } = this.#node;
    if (!group.ticking) {
      const isAtRest = isHalted(this.#node) || this.lifetime.closeReason;
      const own = isAtRest ? undefined : this.#ownStates.get(this.#node);
      return own ?? (this.#input.stateFrom(this.#firstEpoch) as ActionState<B>);
    }

    // A timer, or a slot that runs before the 'actions' slot, must not see the previous tick.
    this.#update();
    const reader = runningTimeline(group) ?? this.#node;
    const isClosed = this.#gate.isClosedTo(reader);
    const state = this.#input.stateFrom(isClosed ? Infinity : this.#firstEpochOf(reader));
    // A look keeps the movement from before a pause, since frames have shown it.
    if (!isClosed && !this.#looks.isCarriedTo(this.#input, reader)) return state as ActionState<B>;
    if (!this.#ownStates.has(reader)) {
      const own = this.#input.withLooks(state, this.#lookDistances(reader));
      this.#ownStates.set(reader, own as ActionState<B>);
    }
    return this.#ownStates.get(reader)!;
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

  /** Refuses a timeline that is neither the actions' own nor below it. */
  requireReader(call: string, reader: TimelineNode): void {
    let node: TimelineNode | undefined = reader;
    while (node && node !== this.#node) node = node.parent;
    if (!node) fail(call, 'time', `"${this.#node.name}" or a timeline below it`, reader.name);
  }

  /** A look's turn in the running tick, and the part of it that is the mouse's. */
  lookInTick(name: string, reader: TimelineNode): { total: StickState; moved: StickState } {
    this.#update();
    const distances = this.#lookDistances(reader);
    return {
      total: this.#input.withLooks({}, distances)[name] as StickState,
      moved: readLookMove(this.#lookBinding(name), distances),
    };
  }

  /** A look's turn by the mouse's movement that no tick has taken yet. */
  lookAhead(name: string, reader: TimelineNode): StickState {
    return readLookMove(this.#lookBinding(name), this.#looks.ahead(reader));
  }

  get controls(): BoundControl<keyof B & string>[] {
    return listControls(this.#tracker.bindings) as BoundControl<keyof B & string>[];
  }

  get unused(): SavedBinding[] {
    return this.#saved.unused();
  }

  get bindings(): B {
    return Object.fromEntries(this.#tracker.bindings) as B;
  }

  rebind<Name extends keyof B & string>(name: Name, binding: B[Name]): void {
    const { bindings } = this.#tracker;
    requireOneOf<string>('rebind', 'name', name, [...bindings.keys()]);
    const copy = readActionBinding('rebind', name, binding, this.#onlyDevices);
    requireOneOf('rebind', `${name}.kind`, copy.kind, [bindings.get(name)!.kind]);
    this.#bind(name, copy);
  }

  replace(place: ControlPlace, control: string): void {
    const fitted = this.#requireFit('replace', place, control);
    const binding = withControl(this.#tracker.bindings.get(place.action)!, place, fitted);
    this.#bind(place.action, readBinding('replace', place.action, binding));
  }

  conflicts(place: ControlPlace, control?: string): BoundControl<keyof B & string>[] {
    const { bindings } = this.#tracker;
    const name =
      control === undefined
        ? controlAt('conflicts', bindings, place)
        : this.#requireFit('conflicts', place, control);
    return (name ? findConflicts(bindings, place, name) : []) as BoundControl<keyof B & string>[];
  }

  nextControl(options: NextControlOptions = {}): Observable<string> {
    requireKnownOptions('nextControl', options, ['for', 'cancel', 'accept']);
    const { for: place, cancel = ['Escape'], accept = () => true } = options;
    if (place !== undefined) controlAt('nextControl', this.#tracker.bindings, place);
    requireControls('nextControl', 'cancel', cancel);
    requireFunction('nextControl', 'accept', accept);
    const fits = (control: string): boolean => !place || !!this.#fit('nextControl', place, control);

    return this.lifetime.stream<string>((subscriber) => {
      const earlier = this.#chooser;
      this.#applyEarlierEvents();
      this.#setChoice(subscriber, new ControlChoice(cancel, (each) => fits(each) && accept(each)));
      subscriber.add(() => this.#chooser === subscriber && this.#setChoice(undefined, undefined));
      earlier?.complete();
    });
  }

  save(): string {
    return this.#saved.toText();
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
    run(this.#root, { name: 'actions' }, () => {
      this.#update();
      this.#reportChoice();
    });
    run(this.#loop.real, { name: 'actions paused', order: -1 }, () => {
      this.#restarts.muteIfRestarted(this.#beforeStart);
      // The rest of a tick that is being stepped through still needs that tick's input.
      if (isHalted(this.#root) && !node.group.suspended) this.#input = this.#tracker.peek();
      this.#chooseWithoutTicks();
    });
    const pauseChange$ = node.group.pauseChanges.asObservable();
    subscriptions.add(pauseChange$.subscribe((timeline) => this.#onPauseChange(timeline)));
    const claims = preventDefault ? new ClaimList() : undefined;
    subscriptions.add(this.#claimed$.subscribe((names) => claims?.set(names)));
    announcing(preventDefault ? this.#claimed$ : EMPTY, () =>
      subscriptions.add(input.subscribe({ next: (event) => this.#receive(event, claims), error })),
    );
  }

  /**
   * Queues an event. A bad event throws, which RxJS reports as uncaught, and only it is left out.
   */
  #receive(event: ControlEvent, claims: ClaimList | undefined): void {
    requireObject('createActions', 'an input event', event);
    requireString('createActions', "an input event's control", event.control);
    requireFinite('createActions', `the value of ${event.control}`, event.value);
    claims?.receive(event);
    // The first event after a stop is the last moment at which earlier movement can be told apart.
    if (this.#restarts.isStopped && !this.#node.group.ticking) this.#looks.noteStop(this.#root);
    const queued = isMarked(event, this.#rebindEvent) ? { ...event, alreadyDown: true } : event;
    this.#queue.add(queued, this.#gate.admit(event), isHalted(this.#node));
    if (!this.#loop.connection) this.#chooseWithoutTicks();
  }

  #bind(name: string, binding: Binding): void {
    this.#applyEarlierEvents();
    this.#tracker.bind([[name, binding]]);
    this.#saved.set(name, binding);
    this.#announceClaims();
  }

  /**
   * Lets the events so far count under the present bindings. In a tick those are the tick's own
   * events, since a slow frame may have brought later ones. Between ticks they are all that have
   * arrived, and the press whose listener is calling, which may not have reached the actions yet.
   */
  #applyEarlierEvents(): void {
    if (this.#node.group.ticking) this.#update();
    else if (this.#root.counter.index === this.#index) this.#queue.drain();
    this.#rebindEvent = markCurrentEvent();
  }

  #announceClaims(): void {
    const names = this.#tracker.boundNames();
    this.#claimed$.next(this.#chooser ? [...names, EVERY_CONTROL] : names);
  }

  #fit(call: string, place: ControlPlace, control: string): string | undefined {
    const { bindings } = this.#tracker;
    const current = controlAt(call, bindings, place);
    return fitControl(bindings.get(place.action)!, place, current, control);
  }

  #requireFit(call: string, place: ControlPlace, control: string): string {
    requireString(call, 'control', control);
    if (this.#onlyDevices) refuseNearMiss(`${call}: the control is`, control);
    const fitted = this.#fit(call, place, control);
    if (fitted) return fitted;
    const current = describe(controlAt(call, this.#tracker.bindings, place));
    return fail(call, 'control', `of the same sort as ${current}, which it replaces`, control);
  }

  #setChoice(chooser: Subscriber<string> | undefined, choice: ControlChoice | undefined): void {
    this.#chooser = chooser;
    this.#tracker.choice = choice;
    this.#announceClaims();
  }

  /** A choice is made in the tick of its press. While the loop stands still, no such tick comes. */
  #chooseWithoutTicks(): void {
    if (!this.#chooser || (this.#loop.connection && this.#root.rate > 0)) return;
    this.#queue.drain();
    this.#reportChoice();
  }

  #reportChoice(): void {
    const chooser = this.#chooser;
    const outcome = this.#tracker.choice?.outcome;
    if (!chooser || !outcome) return;
    this.#setChoice(undefined, undefined);
    if ('error' in outcome) return chooser.error(outcome.error);
    if (outcome.control) chooser.next(outcome.control);
    chooser.complete();
  }

  #lookDistances(reader: TimelineNode): ControlValues {
    return this.#looks.inTick(this.#input, reader, this.#firstEpochOf(reader));
  }

  #lookBinding(name: string): LookBinding {
    return this.#tracker.bindings.get(name) as LookBinding;
  }

  #firstEpochOf(reader: TimelineNode): number {
    return Math.max(this.#firstEpoch, this.#gate.firstEpochOf(reader));
  }

  #onPauseChange(timeline: TimelineNode): void {
    // Effects run before a tick's timers and slots, when the root has counted the tick already.
    const isInTick = this.#node.group.ticking || this.#root.counter.index !== this.#index;
    if (timeline.paused && !isInTick) this.#looks.notePauseOutsideTick(timeline);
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
    this.#restarts.muteIfRestarted(this.#beforeStart);
    this.#queue.flush(timestamp, !ticked);
    this.#gate.startTick();
    this.#looks.startTick();
    if (this.#ownStates.size) this.#ownStates.clear();
    this.#firstEpoch = this.#gate.firstEpochOf(this.#node);
    this.#input = ticked
      ? this.#tracker.take(this.#loop.settings.step / 1000)
      : this.#tracker.peek();
  }

  /** Frames have shown the mouse's latest movement, so the looks still get it after the end. */
  #keepLastMovement(): void {
    if (!this.#node.group.ticking) return this.#looks.noteStop(this.#root);
    this.#update();
    this.#looks.keepInTick(this.#node, (reader) => this.#lookDistances(reader));
  }

  #end(reason: CloseReason): void {
    this.lifetime.end(reason, () => {
      this.#subscriptions.unsubscribe();
      this.#keepLastMovement();
      this.#queue.clear();
      this.#tracker.clear();
      this.#ownStates.clear();
      this.#input = this.#tracker.peek();
    });
  }
}

/** Checks and copies an action's binding. With `onlyDevices`, misspelt controls are refused too. */
export function readActionBinding(
  call: string,
  action: string,
  binding: Binding,
  onlyDevices: boolean,
): Binding {
  const copy = readBinding(call, action, binding);
  if (onlyDevices) {
    const subject = `${call}: ${describe(action)} is bound to`;
    for (const control of namesOf(copy)) refuseNearMiss(subject, control);
  }
  return copy;
}
