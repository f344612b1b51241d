// The site's HTML, made from each demo's demo.json and from the templates in demos/.
import hljs from 'highlight.js/lib/core';
import typescript from 'highlight.js/lib/languages/typescript';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { demosFolder, findDemos, readFacts } from './catalog.mjs';

/** @import { Facts } from './catalog.mjs' */

hljs.registerLanguage('typescript', typescript);

/**
 * The gallery. Every demo has a card, and those that can run here are links.
 *
 * @param {boolean} hasServer
 */
export function galleryPage(hasServer) {
  const cards = findDemos()
    .map((name) => ({ name, ...readFacts(name) }))
    .sort((a, b) => a.order - b.order)
    .map((demo) => `<li>${card(demo, hasServer)}</li>`);
  return fill(join(demosFolder, 'index.html'), { cards: cards.join('\n') });
}

/**
 * A demo's page: its own index.html, which is the stage and the panel, inside shared/page.html.
 *
 * @param {string} name
 * @param {boolean} hasServer
 */
export function demoPage(name, hasServer) {
  const facts = readFacts(name);
  const folder = join(demosFolder, name);
  return fill(join(demosFolder, 'shared', 'page.html'), {
    title: escape(facts.title),
    sentence: escape(facts.sentence),
    hasServer: String(hasServer),
    demo: fill(join(folder, 'index.html'), { about: about(facts), controls: controls(facts) }),
    files: listings(facts.sources.map((path) => join(folder, path))),
  });
}

/**
 * @param {Facts & { name: string }} demo
 * @param {boolean} hasServer
 */
function card({ name, title, sentence, needsServer }, hasServer) {
  const path = encodeURIComponent(name);
  const face = `<img src="thumbnails/${path}.webp" alt="" />
    <h2>${escape(title)}</h2>
    <p>${escape(sentence)}</p>`;
  if (hasServer || !needsServer) return `<a class="card" href="${path}/">${face}</a>`;
  return `<div class="card">${face}
    <p class="needs-server">It needs a server: run <code>npm start</code> in a checkout.</p>
  </div>`;
}

/** @param {Facts} facts */
function about({ title, sentence }) {
  return `<header class="about">
    <nav><a href="../">← All demos</a><a href="#source">Source ↓</a></nav>
    <h1>${escape(title)}</h1>
    <p>${escape(sentence)}</p>
  </header>`;
}

/** @param {Facts} facts */
function controls(facts) {
  const rows = Object.entries(facts.controls).map(([action, how]) => {
    const keys = escape(how).replace(/\[(.+?)\]/g, '<kbd>$1</kbd>');
    return `<dt>${escape(action)}</dt><dd>${keys}</dd>`;
  });
  return `<dl class="readouts controls">${rows.join('')}</dl>`;
}

/** @param {string[]} files */
function listings(files) {
  const tabs = files.map((file, index) => {
    const radio = `<input type="radio" name="source"${index === 0 ? ' checked' : ''} />`;
    const label = `<label>${radio}${escape(basename(file))}</label>`;
    return `${label}<div class="listing">${listing(readFileSync(file, 'utf8'))}</div>`;
  });
  return `<div class="files" style="--count: ${files.length}">${tabs.join('\n')}</div>`;
}

/**
 * A whole file, with its imports folded so that the pipeline is what shows.
 *
 * @param {string} source
 */
function listing(source) {
  const imports = /^(?:import [^;]*;\r?\n)+/m.exec(source);
  if (imports === null) return highlight(source);
  return [
    highlight(source.slice(0, imports.index)),
    `<details><summary>imports</summary>${highlight(imports[0])}</details>`,
    highlight(source.slice(imports.index + imports[0].length)),
  ].join('');
}

/** @param {string} code - highlight.js escapes it. */
function highlight(code) {
  return `<pre><code>${hljs.highlight(code, { language: 'typescript' }).value}</code></pre>`;
}

/**
 * Text, fit to stand in an element or between an attribute's quotes.
 *
 * @param {string} text
 */
function escape(text) {
  return text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

/**
 * A file, with HTML in the place of each `{{slot}}`. What is put in is not searched for slots.
 *
 * @param {string} file
 * @param {Record<string, string>} slots
 */
function fill(file, slots) {
  const known = new Map(Object.entries(slots));
  return readFileSync(file, 'utf8').replace(/\{\{(\w+)\}\}/g, (slot, name) => {
    const html = known.get(name);
    if (html !== undefined) return html;
    throw new Error(`${file}: ${slot} is not one of its slots (${[...known.keys()].join(', ')})`);
  });
}
