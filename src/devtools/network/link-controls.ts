import { button, createElement, setText } from '../widgets';
import {
  CONDITION_FIELDS,
  type ConditionField,
  formatCondition,
  parseCondition,
} from './condition-fields';
import type { LinkConditioner } from './link-conditioner';

export interface LinkControls {
  readonly element: HTMLElement;
  /** Shows the link's conditions, except in a field that the user is editing. */
  refresh(): void;
  /** Makes the link normal, and discards what the fields hold. */
  reset(): void;
}

/** The fields and buttons that worsen a link. */
export function linkControls(conditioner: LinkConditioner): LinkControls {
  const fields = CONDITION_FIELDS.map((field) => conditionInput(field, conditioner));

  function reset(): void {
    conditioner.reset();
    for (const field of fields) field.discard();
  }

  const cut = button('Cut', () => conditioner.cut());
  cut.ariaLabel = 'Cut the connection';
  const normal = button('Normal', reset);
  normal.ariaLabel = 'Back to a normal link';
  const title = createElement('span', { class: 'name' }, 'Worsen the link');
  const element = createElement(
    'div',
    { class: 'network-controls', role: 'group', 'aria-label': 'Worsen the link' },
    createElement('div', { class: 'row' }, title, cut, normal),
    createElement('div', { class: 'network-fields' }, ...fields.map((field) => field.element)),
    ...fields.map(({ errorMessage }) => errorMessage),
  );

  return { element, reset, refresh: () => fields.forEach((field) => field.refresh()) };
}

interface ConditionInput {
  readonly element: HTMLElement;
  /** The message that says why the field's text was refused. */
  readonly errorMessage: HTMLElement;
  refresh(): void;
  discard(): void;
}

/** A field for one condition. Enter applies the text, Escape discards it, and both leave. */
function conditionInput(field: ConditionField, conditioner: LinkConditioner): ConditionInput {
  const input = createElement('input', {
    inputmode: 'decimal',
    autocomplete: 'off',
    placeholder: field.name === 'bandwidth' ? 'any' : '0',
  });
  const label = createElement('label', { class: 'dim' }, `${field.name} ${field.unit}`, input);
  const element = createElement('div', { tabindex: '-1' }, label);
  const errorMessage = createElement('div', { class: 'error', role: 'alert' });

  function showError(message: string): void {
    input.ariaInvalid = `${!!message}`;
    setText(errorMessage, message);
  }

  function discard(): void {
    showError('');
    const text = formatCondition(field, conditioner.conditions);
    if (input.value !== text) input.value = text;
  }

  /** Returns whether the text was taken. */
  function submit(): boolean {
    const result = parseCondition(field, input.value);
    showError('error' in result ? result.error : '');
    if ('value' in result) conditioner.set({ [field.name]: result.value });
    return 'value' in result;
  }

  // The wrapper uses no keys, so with the focus there they reach the game.
  const leave = (): void => element.focus({ preventScroll: true });
  input.addEventListener('change', submit);
  input.addEventListener('keydown', ({ key, isComposing }) => {
    if (isComposing) return;
    if (key === 'Enter' && submit()) leave();
    if (key === 'Escape') {
      discard();
      leave();
    }
  });

  return {
    element,
    errorMessage,
    discard,
    refresh(): void {
      if (!errorMessage.textContent && !input.matches(':focus')) discard();
    },
  };
}
