import { combineLatest, finalize, fromEvent, type Observable, switchMap, take, tap } from 'rxjs';
import type { Desync, Via } from 'tickstream/net';
import { saveReplay } from '../arena/replay-files';
import { element, readout } from '../shared/dom';
import { conditionSliders, show } from '../shared/network';
import { slider } from '../shared/slider';
import type { ArenaPeer } from './pane';

/** The options that hold for a whole match. */
export interface Tuning {
  readonly inputDelayTicks: number;
  readonly rollbackTicks: number;
}

const LINKS: Record<Via, string> = {
  direct: 'direct, over WebRTC',
  relay: 'relayed by the server',
};

/** The page's sliders and buttons, and what it says of a desync. */
export function createPanel(table: string | null) {
  const [showSlip, showRepair, showSaved] = [readout('slip'), readout('repair'), readout('saved')];
  const clear = (): void => [showSlip, showRepair, showSaved].forEach((write) => write(''));
  let latestLink: Via = 'direct';

  for (const part of document.querySelectorAll(table ? '.one-page' : '.two-tabs')) part.remove();
  // A new table has a name that no other visitor is likely to pick.
  const name = table || Math.random().toString(36).slice(2, 8);
  element('#table', HTMLAnchorElement).search = `table=${encodeURIComponent(name)}`;

  return {
    conditions$: conditionSliders(),
    tuning$: combineLatest({
      inputDelayTicks: slider('input-delay', 'change'),
      rollbackTicks: slider('window', 'change'),
    }).pipe(tap(clear)),

    corruptions: (match: ArenaPeer): Observable<unknown> => clicks('corrupt', match),
    /** Saves the match's replay at each click, and says what came of it. */
    offerReplay: (match: ArenaPeer): Observable<unknown> =>
      clicks('save', match).pipe(tap(() => showSaved(save(match)))),

    noteLink: (via: Via): void => void (latestLink = via),
    followLink: (match: ArenaPeer): Observable<unknown> =>
      show('link', match.stats$, ({ connected }) =>
        connected.length ? LINKS[latestLink] : 'none',
      ),
    showSlip: (tick: number): void => {
      showSlip(`At tick ${tick} the guest alone set Pink's score to −99.`);
      showRepair('');
    },
    showRepair: ({ tick, differences: [first] }: Desync): void => {
      const detail = first
        ? `: ${first.path} was ${JSON.stringify(first.guest)}, and not ${JSON.stringify(first.host)}`
        : '';
      showRepair(`The guest differed at tick ${tick}${detail}. Repaired from the host's snapshot.`);
    },
  };
}

function save(match: ArenaPeer): string {
  try {
    const replay = match.replay();
    saveReplay(replay);
    return `Saved the first ${replay.ticks} ticks of the match.`;
  } catch {
    // A replay starts at tick 0, which a guest that has joined from a snapshot never saw.
    return "This guest joined too late to record the match. Save it in the host's tab.";
  }
}

/** Clicks on a button, which is enabled from a match's first tick for as long as this is subscribed. */
function clicks(id: string, match: ArenaPeer): Observable<unknown> {
  const button = element(`#${id}`, HTMLButtonElement);
  return match.stats$.pipe(
    take(1),
    tap(() => (button.disabled = false)),
    switchMap(() => fromEvent<MouseEvent>(button, 'click')),
    // After a click the space bar goes back to the game.
    tap(({ detail }) => detail > 0 && button.blur()),
    finalize(() => (button.disabled = true)),
  );
}
