import { combineLatest, distinctUntilChanged, EMPTY, endWith } from 'rxjs';
import { filter, ignoreElements, noop, type Observable, switchMap, takeUntil, tap } from 'rxjs';
import { ValueEmitter } from '../../internal/emitter';
import type { Room } from '../../net/room';
import type { BaseTransport } from '../../net/transport';
import type { ClientIdentity } from '../ws';

/** A room that ends itself once it has no seat taken, and nobody on the way to one. */
export class OpenRoom {
  /** Emits when the room ends, or fails with it. */
  readonly end$: Observable<null>;
  readonly #connections = new ValueEmitter(0);
  #isEmpty = true;
  #isOccupied = false;

  /**
   * @param linger$ - Emits when an empty room has been kept for long enough.
   * @param network - The network of the client who opened the room, for the limit by address.
   */
  constructor(
    readonly room: Pick<Room<unknown>, 'status$' | 'accept' | 'save' | 'suspend' | 'dispose'>,
    linger$: Observable<unknown>,
    readonly network: string | undefined,
  ) {
    this.end$ = room.status$.pipe(ignoreElements(), endWith(null));
    room.status$.subscribe({
      next: (status) => (this.#isOccupied = status === 'occupied'),
      error: noop,
    });
    combineLatest(
      [room.status$, this.#connections.asObservable()],
      (status, open) => status === 'empty' && !open,
    )
      .pipe(
        distinctUntilChanged(),
        tap((isEmpty) => (this.#isEmpty = isEmpty)),
        switchMap((isEmpty) => (isEmpty ? linger$ : EMPTY)),
        takeUntil(this.end$),
      )
      .subscribe({ next: () => room.dispose(), error: noop });
  }

  /** Whether the room is only lingering: no connection is open, and no seat is kept. */
  get isEmpty(): boolean {
    return this.#isEmpty;
  }

  /** Whether a seat is taken or kept, so that there is a match to carry on. */
  get isOccupied(): boolean {
    return this.#isOccupied;
  }

  /** Ends the room as soon as no seat is taken or kept. Spectators do not keep it open. */
  endWhenVacant(reason: string): void {
    this.room.status$
      .pipe(filter((status) => status === 'empty'))
      .subscribe({ next: () => this.room.dispose(reason), error: noop });
  }

  accept(transport: BaseTransport, { user, profile }: ClientIdentity): void {
    const count = (change: number): void =>
      this.#connections.emit(this.#connections.value + change);
    count(1);
    try {
      this.room.accept(transport, user, profile);
    } finally {
      transport.end$.subscribe({ error: noop }).add(() => count(-1));
    }
  }
}
