import { Observable, type Subscription } from 'rxjs';
import { requireWhole } from '../internal/check';
import { COMPLETED, type Ending } from '../internal/lifetime';
import { guard } from '../internal/report';
import { Serial } from '../internal/serial';
import { SubscriberList } from '../internal/subscriber-list';
import type { Frame } from '../time';
import type { StepSettings } from '../time/step-options';
import { Stepper } from '../time/stepper';
import { type Commons, Family } from './family';
import { Readings } from './readings';
import { FRAME_PHASES } from './slot';
import { SlotOrder } from './slot-order';
import { TimeNode } from './time-node';
import { TimelineNode } from './timeline-node';
import type { Loop } from './types';

/** The root timeline: it turns each of the clock's frames into real time, ticks and a drawing. */
export class LoopNode extends TimelineNode implements Loop {
  readonly step: number;
  readonly real: TimeNode;
  readonly dropped$: Observable<number>;

  readonly #source: Observable<Frame>;
  readonly #stepper: Stepper;
  readonly #drops = new SubscriberList<number>();
  /** Keeps ticks and frames from nesting. */
  readonly #serial = new Serial();
  #started = false;
  #connection: Subscription | undefined;

  constructor(source: Observable<Frame>, settings: StepSettings) {
    const commons: Commons = {
      frames: new SlotOrder(FRAME_PHASES),
      readings: new Readings(),
      createChild: (name, parent) => new TimelineNode(name, parent.family, parent),
    };
    super('loop', new Family(commons));
    this.step = settings.step;
    this.real = new TimeNode('real', new Family(commons));
    this.dropped$ = this.lifetime.stream((subscriber) => this.#drops.add(subscriber));
    this.#source = source;
    this.#stepper = new Stepper(settings, this.counter);
  }

  start(): void {
    this.#started = true;
    if (this.#serial.busy) this.#serial.run(() => this.#connect(), undefined);
    else this.#connect();
  }

  stop(): void {
    const connection = this.#connection;
    this.#started = false;
    this.#connection = undefined;
    connection?.unsubscribe();
  }

  advance(ticks = 1): void {
    requireWhole('advance', 'ticks', ticks, 0);
    this.#serial.run((count) => {
      const { readings } = this.family.commons;
      readings.bypassed = true;
      for (let i = 0; i < count && !this.lifetime.ending; i++) {
        this.#stepper.force();
        this.undrawn += this.step;
        this.family.tick(this);
      }
      readings.bypassed = false;
    }, ticks);
  }

  override dispose(): void {
    this.#end(COMPLETED);
  }

  #end(ending: Ending): void {
    guard(() => this.stop());
    TimeNode.end([this, this.real], ending);
  }

  #connect(): void {
    if (!this.#started || this.#connection || this.lifetime.ending) return;
    let connection: Subscription;
    // What was left waiting when the loop stopped belongs to the gap.
    const runFrame = (frame: Frame): void => {
      if (this.#connection === connection) this.#runFrame(frame);
    };
    const end = (ending: Ending): void => this.#serial.run(() => this.#end(ending), undefined);

    // The wrapper gets hold of the subscription first, so that `stop` can halt a synchronous clock.
    new Observable<Frame>((subscriber) => {
      this.#connection = connection = subscriber;
      return this.#source.subscribe(subscriber);
    }).subscribe({
      next: (frame) => this.#serial.run(runFrame, frame),
      error: (error: unknown) => end({ failed: true, error }),
      complete: () => end(COMPLETED),
    });
  }

  #runFrame({ delta, timestamp }: Frame): void {
    const { family, real } = this;
    const stepper = this.#stepper;
    family.commons.readings.record(timestamp);

    real.counter.add(delta, Math.max(timestamp, real.counter.timestamp));
    real.family.tick(real);

    if (this.paused) stepper.idle(timestamp);
    else this.undrawn += stepper.feed(this.scaled(delta, timestamp), timestamp);
    if (stepper.dropped) this.#drops.emit(stepper.dropped);
    while (this.#connection && !this.paused && stepper.next()) family.tick(this);

    real.family.offerFrames(real, delta, 1, timestamp);
    family.offerFrames(this, this.undrawn, stepper.alpha, timestamp);
    this.undrawn = 0;
    family.commons.frames.dispatch();
  }
}
