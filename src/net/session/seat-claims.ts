import { distinctUntilKeyChanged, filter, type Observable } from 'rxjs';
import type { ValueEmitter } from '../../internal/emitter';

/** The seat that a player has been given. */
export interface SeatClaim {
  readonly seat: number;
  /** A secret that takes the seat back. It says how far events were read, and so changes with them. */
  readonly token: string;
  /**
   * How often this player has come back too late for their seat, and been given a free one. To the
   * game they were then a newcomer, so only `rollback` tells them the public events in between.
   */
  readonly lapses: number;
}

/** A match's `seat$`: the claim once there is one, and each change of its token. Being let back into the same seat is no news. */
export function streamClaims(claim: ValueEmitter<SeatClaim | undefined>): Observable<SeatClaim> {
  return claim.asObservable().pipe(filter(Boolean), distinctUntilKeyChanged('token'));
}
