import { createElement, keyedRows, onKeys, setText } from '../widgets';
import type { Row } from './outline';

const INDENT_PX = 12;
const MAX_INDENT_LEVELS = 12;

interface TreeActions {
  readonly toggle: (row: Row) => void;
  readonly goToLastChange: (row: Row) => void;
}

export interface TreeView {
  readonly element: HTMLElement;
  /** @param hasHistory - Whether the fields offer to go to their last change. */
  show(rows: readonly Row[], hasHistory: boolean): void;
}

/** Draws rows as a tree that is one stop for Tab. The arrows move in it, and Enter goes back. */
export function treeView(label: string, { toggle, goToLastChange }: TreeActions): TreeView {
  const element = createElement('div', { role: 'tree', tabindex: '0', 'aria-label': label });
  let rows = new Map<string, Row>();
  let canGoBack = false;
  let activeId: string | undefined;
  let itemCount = 0;

  const showRows = keyedRows(element, (id: string) => {
    const name = createElement('span', { class: 'key' });
    const value = createElement('span', { class: 'text' });
    const back = createElement('span', { class: 'back', title: 'Go to the last change' }, '↶');
    back.ariaHidden = 'true';
    const attributes = { role: 'treeitem', class: 'row', id: `${label}-${itemCount++}` };
    const item = createElement('div', attributes, name, value, back);
    item.addEventListener('click', ({ target }) => {
      const row = rows.get(id)!;
      activate(id);
      if (target === back) goToLastChange(row);
      else if (row.isOpen !== undefined) toggle(row);
    });
    return {
      element: item,
      update(): void {
        const { depth, label: key, text, isOpen, isChanged = false, path } = rows.get(id)!;
        setText(name, key);
        setText(value, text);
        value.title = text;
        item.style.paddingLeft = `${Math.min(depth, MAX_INDENT_LEVELS) * INDENT_PX}px`;
        item.ariaLevel = `${depth + 1}`;
        item.ariaExpanded = isOpen === undefined ? null : `${isOpen}`;
        item.ariaSelected = `${id === activeId}`;
        item.classList.toggle('changed', isChanged);
        back.hidden = !canGoBack || !path;
        if (id === activeId) element.setAttribute('aria-activedescendant', item.id);
      },
    };
  });

  function activate(id: string | undefined): void {
    activeId = id ?? activeId;
    showRows([...rows.keys()]);
    element.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }

  /** Makes a key's handler, which gets the active row, all the rows, and the active row's index. */
  const onRow = (act: (row: Row, all: Row[], index: number) => void) => (): void => {
    const all = [...rows.values()];
    const index = all.findIndex(({ id }) => id === activeId);
    if (index >= 0) act(all[index]!, all, index);
  };
  onKeys(element, {
    ArrowDown: onRow((_, all, index) => activate(all[index + 1]?.id)),
    ArrowUp: onRow((_, all, index) => activate(all[index - 1]?.id)),
    Home: onRow((_, all) => activate(all[0]!.id)),
    End: onRow((_, all) => activate(all.at(-1)!.id)),
    ArrowRight: onRow((row, all, index) => {
      if (row.isOpen === false) toggle(row);
      else if (row.isOpen) activate(all[index + 1]?.id);
    }),
    ArrowLeft: onRow((row, all, index) => {
      const above = all.slice(0, index).filter(({ depth }) => depth < row.depth);
      if (row.isOpen) toggle(row);
      else activate(above.at(-1)?.id);
    }),
    Enter: onRow((row) => canGoBack && goToLastChange(row)),
  });

  return {
    element,
    show(next, hasHistory): void {
      rows = new Map(next.map((row) => [row.id, row]));
      canGoBack = hasHistory;
      if (activeId === undefined || !rows.has(activeId)) activeId = next[0]?.id;
      showRows([...rows.keys()]);
    },
  };
}
