import { BehaviorSubject, Observable, type Subscriber, Subscription } from 'rxjs';
import { announcedClaims, announcing, type ControlEvent, POINTER_AXES } from '../../input/controls';
import { asDevice, isDevice, isTyping } from '../../input/devices';
import { SharedInput } from '../channels';
import type { Journal } from './journal';

/** The inside of `recorder.input`: one subscription to the devices, for all of a game's readers. */
export class RecordedInput {
  /** Whether the devices are ignored, as they are while a recording plays. */
  isMuted = false;
  /** Whether anything has ever subscribed to the input. */
  wasRead = false;
  readonly #journal: Journal;
  readonly #readers = new SharedInput();
  /** The controls that each reader keeps from the browser. */
  readonly #claims = new Map<Subscriber<ControlEvent>, readonly string[]>();
  readonly #claim$ = new BehaviorSubject<readonly string[]>([]);
  #upstream: { source: Observable<ControlEvent>; subscription: Subscription } | undefined;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  pipe<E extends ControlEvent>(source: Observable<E>): Observable<E> {
    const input$ = new Observable<ControlEvent>((reader) => {
      if (this.#upstream && this.#upstream.source !== source) {
        throw new Error(
          'recorder.input: another stream is being recorded already. A game has one stream of ' +
            'input, so merge the devices first, and give every reader the same stream',
        );
      }
      this.wasRead = true;
      this.#followClaims(reader);
      this.#readers.add(reader);
      reader.add(() => this.#readers.observed || this.#disconnect());
      if (!this.#upstream && !reader.closed) this.#connect(source);
    });
    return (isDevice(source) ? asDevice(input$) : input$) as Observable<E>;
  }

  /** Writes an event down, and gives it to the readers. */
  send(event: ControlEvent): void {
    this.#journal.input(event, () => this.#readers.emit(event));
  }

  /** The pointer stays where it is, since 0 would move it to the centre. */
  releaseControls(events = [...this.#readers.held.values()]): void {
    for (const event of events) {
      const { control } = event;
      const isStillHeld = this.#readers.held.get(control) === event;
      if (isStillHeld && !POINTER_AXES.includes(control)) this.send({ control, value: 0 });
    }
  }

  #followClaims(reader: Subscriber<ControlEvent>): void {
    const announce = (): void => this.#claim$.next([...this.#claims.values()].flat());
    reader.add(
      announcedClaims()?.subscribe((controls) => {
        this.#claims.set(reader, controls);
        announce();
      }),
    );
    reader.add(() => this.#claims.delete(reader) && announce());
  }

  #connect(source: Observable<ControlEvent>): void {
    const subscription = new Subscription();
    this.#upstream = { source, subscription };
    announcing(this.#claim$, () =>
      subscription.add(
        source.subscribe({
          next: (event) => this.#receive(event),
          error: (error: unknown) => this.#readers.forEach((reader) => reader.error(error)),
          complete: () => this.isMuted || this.#readers.forEach((reader) => reader.complete()),
        }),
      ),
    );
  }

  #disconnect(): void {
    this.#upstream?.subscription.unsubscribe();
    this.#upstream = undefined;
    // Nothing will report these controls' releases. A release from inside a tick would be played
    // back as its phase begins, to the reader that has just left.
    const held = [...this.#readers.held.values()];
    if (!this.isMuted) this.#journal.betweenFrames(() => this.releaseControls(held));
  }

  #receive(event: ControlEvent): void {
    if (this.isMuted) return;
    // A reader refuses an event that is none, with an error that says why.
    const isEvent = typeof event?.control === 'string' && typeof event.value === 'number';
    if (isEvent && !this.#wasTyped(event)) this.send(event);
    else this.#readers.forEach((reader) => reader.next(event));
  }

  /**
   * Whether an event comes of typing in a field. `keyboard` sends no such event, but a user's own
   * device may. The release of a key that went down in the game is not typing.
   */
  #wasTyped({ control, value }: ControlEvent): boolean {
    const domEvent = (globalThis as { event?: Event }).event;
    return !!domEvent && isTyping(domEvent) && !(value === 0 && this.#readers.held.has(control));
  }
}
