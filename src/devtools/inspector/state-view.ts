import type { MatchInspector } from '../../sim/drivers';
import type { Playhead } from '../scrubber';
import { clip, createElement, keyedRows, section, setText } from '../widgets';
import { listChanges, nameOf, outline, type Row } from './outline';
import { lastChange } from './parts';
import { treeView } from './tree';

/** The state of each of the loop's matches at the playhead. Without a match, nothing is shown. */
export function stateView(playhead: Playhead): { element: HTMLElement; refresh(): void } {
  const list = createElement('div');
  const element = section('State', list);
  const showMatches = keyedRows(list, (match: MatchInspector) => matchView(match, playhead));
  return {
    element,
    refresh(): void {
      element.hidden = !playhead.matches.length;
      if (element.hasAttribute('open') || element.hidden) showMatches(playhead.matches);
    },
  };
}

function matchView(
  match: MatchInspector,
  playhead: Playhead,
): { element: HTMLElement; update(): void } {
  const { history } = match;
  const open = new Set<string>();
  const caption = createElement('p', { class: 'dim' });
  const outcome = createElement('p', { 'aria-live': 'polite', class: 'outcome' });
  const changesCaption = createElement('p', { class: 'dim' });
  const tree = treeView('State', { toggle, goToLastChange });
  const changes = treeView('Changes', { toggle, goToLastChange });
  const changesPart = createElement('div', {}, changesCaption, changes.element);
  /** The loop's tick at which `outcome` was written. */
  let outcomeTick: number | undefined;

  function shownTick(): number {
    const { oldest, newest } = history!;
    return playhead.isInPast ? (history!.tickAt(playhead.tick) ?? oldest) : newest;
  }

  function toggle({ id }: Row): void {
    if (!open.delete(id)) open.add(id);
    update();
  }

  /** From a tick that changed the field, this goes to the change before, so it can be repeated. */
  function goToLastChange({ path }: Row): void {
    if (!history || !path) return;
    const tick = lastChange(history, path, shownTick() - (playhead.selection ? 1 : 0));
    const loopTick = tick === undefined ? -1 : history.loopTickOf(tick);
    if (loopTick >= playhead.oldest) return playhead.moveTo(loopTick);
    setText(outcome, `No earlier change of ${nameOf(path)} is kept.`);
    outcomeTick = playhead.tick;
  }

  function update(): void {
    const name = clip(match.gameId, 40);
    if (playhead.tick !== outcomeTick) setText(outcome, '');
    changesPart.hidden = !history || !playhead.selection;
    if (!history) {
      const after = match.latestState();
      setText(caption, `${name}, at present`);
      return tree.show(after === undefined ? [] : outline({ after }, open), false);
    }
    const tick = shownTick();
    const after = history.dataAt(tick);
    // A match that stood still in the chosen tick changed nothing in it.
    const hasStepped = history.loopTickOf(tick) === playhead.tick;
    const isComparable = hasStepped && tick > history.oldest;
    const before = isComparable ? { state: history.dataAt(tick - 1) } : undefined;
    setText(caption, `${name}, at its own tick ${tick}`);
    tree.show(outline({ after, before }, open), true);
    if (changesPart.hidden) return;
    const rows = before ? listChanges(before.state, after) : [];
    const verdict = rows.length ? 'changed:' : 'changed nothing.';
    setText(changesCaption, before ? `Tick ${playhead.tick} ${verdict}` : '');
    changes.element.hidden = !rows.length;
    changes.show(rows, true);
  }

  return { element: createElement('div', {}, caption, tree.element, outcome, changesPart), update };
}
