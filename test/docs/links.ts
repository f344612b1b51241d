import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from '../../scripts/project.mjs';
import { flatten, type Node, type Page } from './markdown';

/** The anchors that GitHub gives a page's headings. */
function anchors({ nodes }: Page) {
  const slugs = nodes
    .filter(({ type }) => type === 'heading')
    .map((heading) => flatten(heading).map(({ type, value }) => (type === 'html' ? '' : value)))
    .map((words) => words.join('').toLowerCase())
    .map((title) => title.replace(/[^\p{L}\p{Nd} _-]/gu, '').replaceAll(' ', '-'));
  return slugs.map((slug, i) => {
    const repeats = slugs.slice(0, i).filter((earlier) => earlier === slug).length;
    return repeats > 0 ? `${slug}-${repeats}` : slug;
  });
}

function urls({ type, url, value = '' }: Node) {
  if (type === 'html') return [...value.matchAll(/(?:href|src)="(.*?)"/g)].map(([, to]) => to!);
  return url === undefined ? [] : [url];
}

/** The relative links and pictures that lead nowhere, as `page:line: url`. */
export function brokenLinks(pages: Page[]): string[] {
  function resolves(url: string, from: Page) {
    if (/^[a-z]+:/i.test(url)) return true;
    const [file, anchor] = url.split('#').map(decodeURIComponent);
    const path = file ? posix.join(posix.dirname(from.path), file) : from.path;
    const page = pages.find((page) => page.path === path);
    if (page) return !anchor || anchors(page).includes(anchor);
    return !path.startsWith('..') && existsSync(join(root, path));
  }

  return pages.flatMap((page) =>
    page.nodes.flatMap((node) =>
      urls(node)
        .filter((url) => !resolves(url, page))
        .map((url) => `${page.path}:${node.position.start.line}: ${url}`),
    ),
  );
}
