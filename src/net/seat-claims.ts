import { distinctUntilKeyChanged, filter, type Observable } from 'rxjs';
import type { Cell } from '../internal/cell';
import type { Lifetime } from '../internal/lifetime';
import type { SeatClaim } from './predict-types';

/** A match's `seat$`: the claim once there is one, and each change of its token. Being let back into the same seat is no news. */
export function streamClaims(
  lifetime: Lifetime,
  claim: Cell<SeatClaim | undefined>,
): Observable<SeatClaim> {
  return lifetime
    .stream<SeatClaim | undefined>((subscriber) => claim.add(subscriber))
    .pipe(filter(Boolean), distinctUntilKeyChanged('token'));
}
