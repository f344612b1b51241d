import type { Timeline } from '../../loop/core';
import { make, setText } from './dom';
import { clip } from './preview';

interface ScaleFieldActions {
  /** Puts a checked scale in force. */
  readonly apply: (scale: number) => void;
  /** Moves the focus out of the field. */
  readonly leave: () => void;
}

export interface ScaleField {
  readonly field: HTMLElement;
  /** Says why the field's text is not a scale. */
  readonly refusal: HTMLElement;
  /** Shows the timeline's scale, unless the user is editing it. */
  refresh(): void;
}

/** A field for a timeline's scale. Enter applies its text and Escape discards it. Both leave it. */
export function scaleField(timeline: Timeline, { apply, leave }: ScaleFieldActions): ScaleField {
  const field = make('input', {
    inputmode: 'decimal',
    autocomplete: 'off',
    'aria-label': `Scale of ${clip(timeline.name)}`,
  });
  const refusal = make('div', { class: 'error', role: 'alert' });

  function refuse(message: string): void {
    field.ariaInvalid = `${!!message}`;
    setText(refusal, message);
  }

  function showScale(): void {
    const text = `${timeline.scale}`;
    if (field.value !== text) field.value = text;
  }

  /** Returns whether the text was a scale. */
  function submit(): boolean {
    const scale = field.value.trim() ? Number(field.value.replace(',', '.')) : NaN;
    const isValid = Number.isFinite(scale) && scale >= 0;
    refuse(isValid ? '' : `scale must be a number from 0 up, got "${clip(field.value, 20)}"`);
    if (isValid) apply(scale);
    return isValid;
  }

  field.addEventListener('change', submit);
  field.addEventListener('keydown', ({ key, isComposing }) => {
    if (isComposing) return;
    if (key === 'Enter' && submit()) leave();
    if (key === 'Escape') {
      refuse('');
      showScale();
      leave();
    }
  });

  return {
    field,
    refusal,
    refresh(): void {
      if (!refusal.textContent && !field.matches(':focus')) showScale();
    },
  };
}
