import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { cached } from '../build/cache.mjs';

const require = createRequire(import.meta.url);

/** The module that stands for `babylonjs`, and the package's own script, which that one loads. */
const FACADE = '\0babylonjs';
const SCRIPT = '/babylon.js';

const readScript = () => readFileSync(require.resolve('babylonjs'));

/**
 * A Vite plugin that hands `babylonjs` to the browser as it is: one minified script of 9 MB, which
 * sets a global. Bundling it would add seconds to each start and build, and a copy to each worker.
 *
 * @returns {import('vite').Plugin}
 */
export function prebuiltBabylon() {
  return {
    name: 'prebuilt-babylon',
    enforce: 'pre',

    resolveId: {
      filter: { id: /^(babylonjs|\/babylon\.js)$/ },
      handler(id) {
        if (id !== SCRIPT) return FACADE;
        if (this.environment.mode !== 'build') return SCRIPT;
        const fileName = posix.join(this.environment.config.build.assetsDir, `.${SCRIPT}`);
        this.emitFile({ type: 'asset', fileName, source: readScript() });
        return { id: `.${SCRIPT}`, external: true };
      },
    },

    load: {
      filter: { id: /^(.babylonjs|\/babylon\.js)$/ },
      // Vite loads the script only to look for its imports. The browser gets it from below.
      handler: (id) => (id === SCRIPT ? '' : facade()),
    },

    configureServer({ middlewares }) {
      middlewares.use(SCRIPT, (_, response) => {
        response.setHeader('Content-Type', 'text/javascript').end(readScript());
      });
    },
  };
}

/** A module that runs the script, and exports each member of its global. */
async function facade() {
  const { version } = require('babylonjs/package.json');
  const names = await cached(['the exports of babylonjs', version], async () =>
    Object.keys(require('babylonjs')).join(),
  );
  return `import '${SCRIPT}';\nexport const { ${names} } = globalThis.BABYLON;`;
}
