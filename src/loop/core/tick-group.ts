import type { CellHost } from '../../internal/cells';
import { Emitter, type ReentrancyQueue } from '../../internal/emitter';
import type { FrameCounter, Tick } from '../../time/frames';
import { TickProgress, type TickScheduler } from '../../time/scheduler';
import {
  enterSite,
  type Entry,
  type SiteOwner,
  type LoopObservers,
  Schedule,
  TICK_PHASES,
  type TickChannel,
  watchErrors,
} from '../schedule';

/** What a tick group needs of each of its timelines. */
export interface TickMember<Member extends SiteOwner> extends SiteOwner {
  readonly counter: FrameCounter;
  readonly tickChannel: TickChannel<Tick, Member>;
  readonly ticked: boolean;
  readonly timers: TickScheduler | undefined;
  subtree(): Member[];
  advanceTick(): void;
  advanceFrame(alpha: number, timestamp: number): void;
}

/** A tick that a tool has stopped between two slots. */
export interface SuspendedTick<Member> {
  /** Runs the rest of the tick. This is called before whatever must not happen in its middle. */
  finish(): void;
  /** Called before a timeline is paused or resumed. Finishes the tick if `paused` will change. */
  beforePause(timeline: Member, reason: string, isPaused: boolean): void;
}

const NO_MEMBERS: readonly never[] = [];

/**
 * A root timeline and all the timelines below it, which tick together and in one order. A loop has
 * two groups: game time and real time. A tick has three stages:
 *
 *     1. every timeline advances    no user's code runs, except for effects
 *     2. due timers fire            timeline by timeline, parents first
 *     3. the slots run              in the order of the schedule
 */
export class TickGroup<Member extends TickMember<Member>> extends TickProgress {
  declare readonly schedule: Schedule<Tick, Member>;
  /** Delivers what `rate$` and `warp` emit: in order, and never while timelines are advancing. */
  declare readonly notifications: ReentrancyQueue;
  /** Emits a timeline at once when its `paused` changes. */
  readonly pauseChanges = new Emitter<Member>();

  /** Whether the running tick is in its second stage. */
  isFiringTimers = false;

  /** The timeline whose timers are firing. */
  timerOwner: Member | undefined;

  /** The rules of the match that these timelines belong to. Undefined for a loop's timelines. */
  declare readonly host: CellHost | undefined;
  declare readonly observers: LoopObservers;
  /** Set while a tick has begun, and waits for a tool to run its next slot. */
  declare suspended: SuspendedTick<Member> | undefined;

  /** The timelines in the order of `subtree`. Whoever adds or disposes of one clears this. */
  members: Member[] | undefined;
  /** The timelines as they were when the running tick began. */
  #tickMembers: readonly Member[] = NO_MEMBERS;

  constructor(observers: LoopObservers, notifications: ReentrancyQueue, host?: CellHost) {
    super();
    this.schedule = new Schedule(TICK_PHASES, observers);
    this.notifications = notifications;
    this.host = host;
    this.observers = observers;
    watchErrors();
  }

  /** Runs the tick that `root` has just counted. */
  runTick(root: Member): void {
    this.beginTick(root);
    this.finishTick();
  }

  /** The first two stages of `runTick`. */
  beginTick(root: Member): void {
    const members = (this.members ??= root.subtree());
    const { observers } = this;
    const { ofSlots } = observers;
    const isObserved = ofSlots.length > 0 && members.some((member) => member.timers);
    if (isObserved) observers.notify('slotStarted', 'timers', 'timers', ofSlots);
    // All time moves before any user's code runs, so a change of scale waits for the next tick.
    this.timersPending = true;
    this.notifications.deferDuring(advanceAll, members);

    this.ticking = this.isFiringTimers = this.hasDueTimers = true;
    this.#tickMembers = members;
    this.fireDueTimers();
    this.isFiringTimers = this.timersPending = false;
    if (isObserved) observers.notify('slotEnded', undefined, undefined, ofSlots);

    for (let i = 0; i < members.length; i++) {
      const { counter, tickChannel, ticked } = members[i]!;
      tickChannel.value = ticked && tickChannel.readers ? counter.frame() : undefined;
    }
  }

  /** The third stage of `runTick`. A tool that has run some of the slots passes the rest. */
  finishTick(slots?: readonly Entry<Tick, Member>[]): void {
    const { schedule, observers } = this;
    schedule.dispatch(slots ?? observers.arranger?.arrange(schedule.entries()));
    this.ticking = false;
    this.#tickMembers = NO_MEMBERS;
  }

  /** Fires the timers that the running tick has reached, and the timers that these start in turn. */
  fireDueTimers(): void {
    const members = this.#tickMembers;
    const outerSite = enterSite(this.#timerSite);
    while (this.hasDueTimers) {
      this.hasDueTimers = false;
      for (let i = 0; i < members.length; i++) {
        const member = members[i]!;
        if (!member.ticked || !member.timers) continue;
        this.timerOwner = member;
        member.timers.fire();
      }
    }
    this.timerOwner = undefined;
    enterSite(outerSite);
  }

  readonly #timerSite = () => ['a timer', this.timerOwner!] as const;

  /** Makes each timeline's next frame. The loop then dispatches both groups' frames together. */
  advanceFrame(root: Member, alpha: number, timestamp: number): void {
    const members = (this.members ??= root.subtree());
    for (let i = 0; i < members.length; i++) members[i]!.advanceFrame(alpha, timestamp);
  }
}

/** In a tick, the timeline whose timer or slot is running. */
export function runningTimeline<Member extends TickMember<Member>>(
  group: TickGroup<Member>,
): Member | undefined {
  return group.timerOwner ?? group.schedule.current?.channel.owner;
}

function advanceAll(members: readonly TickMember<SiteOwner>[]): void {
  for (let i = 0; i < members.length; i++) members[i]!.advanceTick();
}
