import { readFileSync } from 'node:fs';

/**
 * Text, fit to stand in an element or between an attribute's quotes.
 *
 * @param {string} text
 */
export function escape(text) {
  return text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

/**
 * A file, with HTML in the place of each `{{slot}}`. What is put in is not searched for slots.
 *
 * @param {string} file
 * @param {Record<string, string>} slots
 */
export function fill(file, slots) {
  const known = new Map(Object.entries(slots));
  return readFileSync(file, 'utf8').replace(/\{\{(\w+)\}\}/g, (slot, name) => {
    const html = known.get(name);
    if (html !== undefined) return html;
    throw new Error(`${file}: ${slot} is not one of its slots (${[...known.keys()].join(', ')})`);
  });
}
