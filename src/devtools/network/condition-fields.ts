import { clip } from '../widgets';
import { type LinkConditions, NORMAL_LINK } from './link-conditioner';

/** How one of a link's conditions is typed and shown. */
export interface ConditionField {
  readonly name: keyof LinkConditions;
  readonly unit: string;
  /** The condition's value for one of the field's units. */
  readonly scale: number;
  readonly min: number;
  readonly max: number;
}

/** With more latency, a greeting would take longer than a match waits for it by default. */
const MAX_DELAY_MS = 2000;

export const CONDITION_FIELDS: readonly ConditionField[] = [
  { name: 'latency', unit: 'ms', scale: 1, min: 0, max: MAX_DELAY_MS },
  { name: 'jitter', unit: 'ms', scale: 1, min: 0, max: MAX_DELAY_MS },
  { name: 'loss', unit: '%', scale: 0.01, min: 0, max: 100 },
  { name: 'bandwidth', unit: 'kB/s', scale: 1000, min: 0.1, max: 100_000 },
];

/** A condition's text, in the field's unit. A normal condition has none. */
export function formatCondition({ name, scale }: ConditionField, link: LinkConditions): string {
  return link[name] === NORMAL_LINK[name] ? '' : `${+(link[name] / scale).toPrecision(12)}`;
}

/** Reads a field's text. Empty text is the normal condition. */
export function parseCondition(
  { name, scale, min, max }: ConditionField,
  text: string,
): { readonly value: number } | { readonly error: string } {
  if (!text.trim()) return { value: NORMAL_LINK[name] };
  const number = Number(text.replace(',', '.'));
  if (number >= min && number <= max) return { value: number * scale };
  return { error: `${name} must be a number from ${min} to ${max}, got "${clip(text, 20)}"` };
}

/** Says how a link is worsened, or returns undefined for a normal link. */
export function describeLink(link: LinkConditions): string | undefined {
  const parts = CONDITION_FIELDS.flatMap((field) => {
    const text = formatCondition(field, link);
    return text ? `${field.name} ${text}${field.unit === '%' ? '' : ' '}${field.unit}` : [];
  });
  return parts.length ? `Link worsened: ${parts.join(', ')}` : undefined;
}
