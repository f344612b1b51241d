import type { Observable, Subscriber, TeardownLogic } from 'rxjs';
import { cellStream, createPiece, IMPORT_HINT, pieceStream } from '../../internal/cells';
import { COMPLETED } from '../../internal/emitter';
import { type TickGroup, TimelineNode } from '../../loop/core';
import type { ResolvedSlot } from '../../loop/schedule';
import { EffectStack, type RunningEffect, type TimeEffect } from '../../time/effects';
import { restoreCounter, saveCounter, type SavedCounter, type Tick } from '../../time/frames';
import { SavableScheduler, type SavedScheduler } from '../../time/scheduler';
import { SavedEffect } from './saved-effect';

/**
 * A timeline's own state between two ticks. Its timers and effects are saved by their
 * subscriptions.
 */
export interface SavedTimeline {
  readonly counter: SavedCounter;
  readonly ticked: boolean;
  readonly scale: number;
  readonly pauses: readonly string[];
  readonly scheduler: SavedScheduler;
}

/**
 * A timeline in a match's rules. It can be saved, has no frames, and takes only timers that can be
 * saved.
 */
export class RulesTimeline extends TimelineNode {
  declare readonly parent: RulesTimeline | undefined;
  declare readonly root: RulesTimeline;
  override readonly timers: SavableScheduler;
  /**
   * While set on the root, hears of each timeline that is named in a scope, subscribed to or given
   * a timer.
   */
  onUse: ((timeline: RulesTimeline) => void) | undefined;

  constructor(name: string, group: TickGroup<TimelineNode>, parent?: RulesTimeline) {
    super(name, group, undefined, parent);
    this.timers = new SavableScheduler(this, group);
  }

  save(): SavedTimeline {
    const pauses = [...(this.pauseReasons ?? [])];
    return {
      counter: saveCounter(this.counter),
      ticked: this.ticked,
      scale: this.ownScale,
      pauses,
      scheduler: this.scheduler.save(),
    };
  }

  restore({ counter, ticked, scale, pauses, scheduler }: SavedTimeline): void {
    restoreCounter(this.counter, counter);
    this.ticked = ticked;
    this.ownScale = scale;
    this.pauseReasons = new Set(pauses);
    this.scheduler.restore(scheduler);
  }

  override get children(): RulesTimeline[] {
    return super.children as RulesTimeline[];
  }

  override child(name: string): RulesTimeline {
    return super.child(name) as RulesTimeline;
  }

  /**
   * When a load runs a scope's body again, the body gets the same timeline as the first time: a
   * disposed one, if it has been disposed since.
   */
  override lookUp(name: string): RulesTimeline {
    if (!this.group.host!.isInScopeBody) return this.child(name);
    const saved = createPiece(`timeline "${name}"`).track(
      () => child.lifetime.closeReason && child.save(),
    );
    const child: RulesTimeline = saved ? this.createChild(name) : this.child(name);
    if (saved) {
      child.restore(saved);
      child.lifetime.closeReason = COMPLETED;
    }
    child.#noteUse();
    return child;
  }

  override stream<T>(
    kind: string,
    connect: (subscriber: Subscriber<T>) => TeardownLogic,
  ): Observable<T> {
    this.#noteUse();
    return super.stream(kind, (subscriber) => {
      this.#noteUse();
      return connect(subscriber);
    });
  }

  /** A slot's name stands for its whole pipeline. */
  override ticks(slot: ResolvedSlot): Observable<Tick> {
    const { call, name } = slot;
    const isSystem = call === 'ticks' || call === 'script';
    return super.ticks(slot, isSystem && name ? `ticks "${name}"` : call);
  }

  override frames({ call }: ResolvedSlot): Observable<never> {
    return this.stream(call, () =>
      this.group.host!.refuse(
        `${call}: a match's rules have no frames. Use ticks, and give a tween on: 'ticks'`,
      ),
    );
  }

  override warp(effect: TimeEffect): Observable<number> {
    return cellStream('warp', (subscriber, cell) => {
      const running = new SavedEffect(cell, () => this.announceRates());
      const inStack = this.stream<never>('effects', () => {
        const remove = (this.effectStack ??= new EffectStack()).add(running);
        // A load may have joined `rate$` before this effect, and `rate$` must know the whole rate.
        if (cell.host!.isLoading) this.announceRates();
        return remove;
      });
      cell.subscribe(inStack, subscriber);
      if (!subscriber.closed) running.start(effect, subscriber, this.group.notifications);
    });
  }

  get effects(): RunningEffect[] {
    return [...(this.effectStack?.running ?? [])];
  }

  override get scheduler(): SavableScheduler {
    this.#noteUse();
    return super.scheduler as SavableScheduler;
  }

  override schedule(): never {
    return this.group.host!.refuse(`scheduler: this timer cannot be saved. ${IMPORT_HINT}`);
  }

  protected override expose<T>(kind: string, source: Observable<T>): Observable<T> {
    return pieceStream(this.group.host, kind, source);
  }

  protected override createChild(name: string): RulesTimeline {
    return new RulesTimeline(name, this.group, this);
  }

  protected override watchRate(subscriber: Subscriber<number>): void {
    this.#noteUse();
    super.watchRate(subscriber);
  }

  #noteUse(): void {
    this.root.onUse?.(this);
  }
}
