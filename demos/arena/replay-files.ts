import { catchError, defer, EMPTY, map, type Observable, tap } from 'rxjs';
import { formatReplay, parseReplay, type Replay } from 'tickstream/sim';
import { arena } from './rules/arena';

/** Offers a replay as a download. */
export function saveReplay(replay: Replay): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([formatReplay(replay)], { type: 'application/jsonl' }));
  link.download = `arena-${replay.seed}.jsonl`;
  link.click();
  // Some browsers start to read it only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** The replay in a file, or nothing if it is refused. Either way, `tell` gets what to say of it. */
export function loadReplay(file: File, tell: (problem: string) => void): Observable<Replay> {
  return defer(() => file.text()).pipe(
    map((text) => parseReplay(arena, text)),
    tap(({ whole, ticks }) =>
      tell(whole ? '' : `${file.name} was cut off. It plays as far as tick ${ticks}.`),
    ),
    catchError(({ message }: Error) => {
      const cause = message.replace('parseReplay: ', '');
      tell(`${file.name} is not a replay that this arena can play (${cause}).`);
      return EMPTY;
    }),
  );
}
