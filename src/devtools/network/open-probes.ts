import { map, type Observable } from 'rxjs';
import type { Loop } from '../../loop/core';
import { type NetworkProbe, networkProbeOf } from '../../net/probe';
import { openMatches } from '../../sim/drivers';

/** The probes of a loop's online matches, oldest first: now, and after each change. */
export function openProbes(loop: Loop): Observable<readonly NetworkProbe[]> {
  return openMatches(loop).pipe(
    map((matches) => matches.flatMap((match) => networkProbeOf(match) ?? [])),
  );
}
