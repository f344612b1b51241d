import { join, relative, resolve } from 'node:path';
import { demosFolder, demosFor, findDemos } from './catalog.mjs';
import { demoPage, galleryPage } from './html.mjs';

/** @param {string} folder - A demo's name, or '' for the gallery. */
const pageIn = (folder) => join(demosFolder, folder, 'index.html');

/**
 * A Vite plugin that makes the gallery and the demos' pages from their templates.
 *
 * @param {object} options
 * @param {boolean} options.hasServer - Whether the demos' servers run beside the pages.
 * @param {Record<string, string>} options.headers - What a built site asks its host to send.
 * @returns {import('vite').Plugin}
 */
export function pages({ hasServer, headers }) {
  return {
    name: 'pages',

    config: () => ({
      build: { rolldownOptions: { input: ['', ...demosFor(hasServer)].map(pageIn) } },
    }),

    transformIndexHtml: {
      // Before Vite reads the page, so that it finds the template's scripts and styles.
      order: 'pre',
      handler(html, { filename }) {
        if (resolve(filename) === pageIn('')) return galleryPage(hasServer);
        const name = findDemos().find((each) => pageIn(each) === resolve(filename));
        return name === undefined ? html : demoPage(name, hasServer);
      },
    },

    // A page's relative URLs need the slash after its folder's name.
    configureServer({ middlewares }) {
      middlewares.use((request, response, next) => {
        const [, name = '', query = ''] = /^\/([^/?]+)(\?.*)?$/.exec(request.url ?? '') ?? [];
        if (!findDemos().includes(name)) return next();
        response.writeHead(302, { Location: `/${name}/${query}` }).end();
      });
    },

    // Vite does not know that pages are also made of the template, its styles, demo.json and listings.
    hotUpdate({ file }) {
      const isInDemos = !relative(demosFolder, file).startsWith('..');
      if (this.environment.name === 'client' && isInDemos && /\.(css|html|json|ts)$/.test(file)) {
        this.environment.hot.send({ type: 'full-reload' });
      }
    },

    generateBundle() {
      const lines = Object.entries(headers).map(([name, value]) => `  ${name}: ${value}\n`);
      this.emitFile({ type: 'asset', fileName: '_headers', source: `/*\n${lines.join('')}` });
    },
  };
}
