import {
  isTimeline,
  type Loop,
  nodeOf,
  type Timeline,
  type TimelineNode,
  type TimeSource,
} from '../../loop/core';
import { button, clip, createElement, keyedRows, section, setText } from '../widgets';
import type { Pauses } from './pauses';

const MAX_ROWS = 100;
const MAX_INDENT_LEVELS = 8;

/** The game's timelines and those on real time, as a tree with controls. */
export function timelineView(
  loop: Loop,
  pauses: Pauses,
  changed: () => void,
): { element: HTMLElement; refresh(): void } {
  const list = createElement('div');
  const note = createElement('p', { class: 'dim' });
  const showRows = keyedRows(list, (node: TimeSource) => {
    const name = clip(node.name);
    const title = createElement('span', { class: 'name' }, name);
    title.style.paddingLeft = `${indentOf(nodeOf(node)) * 12}px`;
    const rate = createElement('span', { class: 'rate dim' });
    const element = createElement('div', { class: 'row timeline', role: 'group' }, title, rate);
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
      const trees = [loop, loop.real].map(flattenTree);
      showRows(trees.flatMap((nodes) => nodes.slice(0, MAX_ROWS)));
      const isCut = trees.some(({ length }) => length > MAX_ROWS);
      setText(note, isCut ? `Only the first ${MAX_ROWS} of a tree are shown` : '');
    },
  };
}

/** Lists a tree's timelines, parents first. Stops at one more than can be shown. */
function flattenTree(root: TimeSource): TimeSource[] {
  const found: TimeSource[] = [];
  const visit = (node: TimeSource): boolean =>
    found.push(node) <= MAX_ROWS && node.children.every(visit);
  visit(root);
  return found;
}

function indentOf(node: TimelineNode): number {
  return node.parent ? Math.min(MAX_INDENT_LEVELS, indentOf(node.parent) + 1) : 0;
}

/** Adds a scale field and a pause button to a row, and returns the function that refreshes them. */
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
    // The row uses no keys, so with the focus here they reach the game. Tab goes on from the row.
    leave: () => row.focus({ preventScroll: true }),
  });
  const pause = button('Pause', () => {
    pauses.toggle(timeline);
    changed();
  });
  row.tabIndex = -1;
  row.append(
    createElement('label', { class: 'dim' }, '· scale ', scale.field),
    pause,
    scale.errorMessage,
  );

  return () => {
    const action = pauses.has(timeline) ? 'Resume' : 'Pause';
    setText(pause, action);
    pause.ariaLabel = `${action} ${name}`;
    scale.refresh();
  };
}

interface ScaleFieldActions {
  /** Applies a scale that has been checked. */
  readonly apply: (scale: number) => void;
  /** Moves the focus out of the field. */
  readonly leave: () => void;
}

interface ScaleField {
  readonly field: HTMLElement;
  /** The message that says why the field's text is not a valid scale. */
  readonly errorMessage: HTMLElement;
  /** Shows the timeline's scale, unless the user is editing it. */
  refresh(): void;
}

/** A field for a timeline's scale. Enter applies the text, Escape discards it, and both leave. */
function scaleField(timeline: Timeline, { apply, leave }: ScaleFieldActions): ScaleField {
  const field = createElement('input', {
    inputmode: 'decimal',
    autocomplete: 'off',
    'aria-label': `Scale of ${clip(timeline.name)}`,
  });
  const errorMessage = createElement('div', { class: 'error', role: 'alert' });

  function showError(message: string): void {
    field.ariaInvalid = `${!!message}`;
    setText(errorMessage, message);
  }

  function showScale(): void {
    const text = `${timeline.scale}`;
    if (field.value !== text) field.value = text;
  }

  /** Returns whether the text was a scale. */
  function submit(): boolean {
    const scale = field.value.trim() ? Number(field.value.replace(',', '.')) : NaN;
    const isValid = Number.isFinite(scale) && scale >= 0;
    showError(isValid ? '' : `scale must be a number from 0 up, got "${clip(field.value, 20)}"`);
    if (isValid) apply(scale);
    return isValid;
  }

  field.addEventListener('change', submit);
  field.addEventListener('keydown', ({ key, isComposing }) => {
    if (isComposing) return;
    if (key === 'Enter' && submit()) leave();
    if (key === 'Escape') {
      showError('');
      showScale();
      leave();
    }
  });

  return {
    field,
    errorMessage,
    refresh(): void {
      if (!errorMessage.textContent && !field.matches(':focus')) showScale();
    },
  };
}
