import {
  isTimeline,
  type Loop,
  nodeOf,
  type Timeline,
  type TimelineNode,
  type TimeSource,
} from '../../loop/core';
import { button, keepRows, make, section, setText } from './dom';
import type { Pauses } from './pauses';
import { clip } from './preview';
import { scaleField } from './scale-field';

const MAX_ROWS = 100;
const MAX_INDENT = 8;

/** The game's timelines and those on real time, as a tree with controls. */
export function timelineView(
  loop: Loop,
  pauses: Pauses,
  changed: () => void,
): { element: HTMLElement; refresh(): void } {
  const list = make('div');
  const note = make('p', { class: 'dim' });
  const showRows = keepRows(list, (node: TimeSource) => {
    const name = clip(node.name);
    const title = make('span', { class: 'name' }, name);
    title.style.paddingLeft = `${indentOf(nodeOf(node)) * 12}px`;
    const rate = make('span', { class: 'rate dim' });
    const element = make('div', { class: 'row timeline', role: 'group' }, title, rate);
    element.ariaLabel = name;
    const controls = isTimeline(node) && addControls(element, node, pauses, changed);
    return {
      element,
      update(): void {
        const isPaused = isTimeline(node) && node.paused;
        setText(rate, isPaused ? 'paused' : `rate ${node.rate.toFixed(2)}`);
        if (controls) controls();
      },
    };
  });

  return {
    element: section('Timelines', list, note),
    refresh(): void {
      const trees = [loop, loop.real].map(firstOf);
      showRows(trees.flatMap((nodes) => nodes.slice(0, MAX_ROWS)));
      const isCut = trees.some(({ length }) => length > MAX_ROWS);
      setText(note, isCut ? `Only the first ${MAX_ROWS} of a tree are shown` : '');
    },
  };
}

/** A tree, parents first, up to one more than can be shown. */
function firstOf(root: TimeSource): TimeSource[] {
  const found: TimeSource[] = [];
  const visit = (node: TimeSource): boolean =>
    found.push(node) <= MAX_ROWS && node.children.every(visit);
  visit(root);
  return found;
}

function indentOf(node: TimelineNode): number {
  return node.parent ? Math.min(MAX_INDENT, indentOf(node.parent) + 1) : 0;
}

/** Adds a scale field and a pause button to a row, and returns what brings them up to date. */
function addControls(
  row: HTMLElement,
  timeline: Timeline,
  pauses: Pauses,
  changed: () => void,
): () => void {
  const name = clip(timeline.name);
  const scale = scaleField(timeline, {
    apply(value): void {
      pauses.setScale(timeline, value);
      changed();
    },
    // The row has no use for keys, so they play the game. Tab goes on from here.
    leave: () => row.focus({ preventScroll: true }),
  });
  const pause = button('Pause', () => {
    pauses.toggle(timeline);
    changed();
  });
  row.tabIndex = -1;
  row.append(make('label', { class: 'dim' }, '· scale ', scale.field), pause, scale.refusal);

  return () => {
    const action = pauses.has(timeline) ? 'Resume' : 'Pause';
    setText(pause, action);
    pause.ariaLabel = `${action} ${name}`;
    scale.refresh();
  };
}
