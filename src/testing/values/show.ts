import { siteOf } from '../../loop/schedule';
import { ObjectSnapshot, type Snapshot, snapshot } from './snapshot';

const MAX_PARTS = 8;

/** A snapshot on one line, cut short where it is long or deep. */
export function show(value: Snapshot, depth = 3): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (!(value instanceof ObjectSnapshot)) return Object.is(value, -0) ? '-0' : String(value);

  const { kind, items, fields } = value;
  const isList = kind === 'Array' || (items.length > 0 && !fields.size);
  const size = isList ? items.length : fields.size;
  const length = depth ? Math.min(size, MAX_PARTS) : 0;
  const parts = isList
    ? Array.from({ length }, (_, i) => show(items[i], depth - 1))
    : [...fields]
        .slice(0, length)
        .map(([step, field]) => `${step.replace(/^\./, '')}: ${show(field, depth - 1)}`);
  if (length < size) parts.push('…');

  const name = kind === 'Array' || kind === 'Object' ? '' : `${kind} `;
  return name + (isList ? `[${parts.join(', ')}]` : size ? `{ ${parts.join(', ')} }` : '{}');
}

export function showError(error: unknown): string {
  if (!(error instanceof Error)) return show(snapshot(error));
  const site = siteOf(error);
  return `${error.name}: ${error.message}${site ? `\n    ${site}` : ''}`;
}
