import { distinctUntilKeyChanged, filter, type Observable } from 'rxjs';
import type { Cell } from '../../internal/emitter/value-emitter';
import type { Lifetime } from '../../internal/emitter/lifetime';
import type { SeatClaim } from '../client/predict-types';

/** A match's `seat$`: the claim once there is one, and each change of its token. Being let back into the same seat is no news. */
export function streamClaims(
  lifetime: Lifetime,
  claim: Cell<SeatClaim | undefined>,
): Observable<SeatClaim> {
  return lifetime
    .stream<SeatClaim | undefined>((subscriber) => claim.add(subscriber))
    .pipe(filter(Boolean), distinctUntilKeyChanged('token'));
}
