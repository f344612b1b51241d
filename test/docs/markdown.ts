import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { root } from '../../scripts/project.mjs';

/** What we read of a node of Markdown's syntax tree. */
export interface Node {
  type: string;
  value?: string;
  lang?: string | null;
  url?: string;
  children?: Node[];
  position: { start: { line: number } };
}

export interface Page {
  /** From the checkout's folder, with forward slashes. */
  path: string;
  /** All of them, in reading order. */
  nodes: Node[];
}

export function parsePage(path: string, text: string): Page {
  const tree = fromMarkdown(text.replaceAll('\r\n', '\n')) as Node;
  return { path, nodes: flatten(tree) };
}

/** The README, CONTRIBUTING.md and the pages under docs/. */
export function readManual(): Page[] {
  const paths = [...readdirSync(root), ...readdirSync(join(root, 'docs')).map((n) => `docs/${n}`)];
  return paths
    .filter((path) => path.endsWith('.md'))
    .map((path) => parsePage(path, readFileSync(join(root, path), 'utf8')));
}

export function flatten(node: Node): Node[] {
  return [node, ...(node.children ?? []).flatMap(flatten)];
}
