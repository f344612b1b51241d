import { watch } from 'rollup';
import { findDemos, site } from './build/site.mjs';

/**
 * Builds the site, and again whenever a file changes or a demo comes or goes. Errors are printed.
 *
 * @param {string} dir
 * @param {(succeeded: boolean) => void} onBuilt - Called after each round of builds.
 */
export function watchSite(dir, onBuilt) {
  const demos = findDemos().join();
  const watcher = watch(site(dir).map((build) => ({ ...build, watch: { buildDelay: 50 } })));
  let succeeded = true;

  watcher.on('event', async (event) => {
    switch (event.code) {
      case 'START':
        succeeded = true;
        break;
      case 'BUNDLE_END':
        await event.result.close();
        break;
      case 'ERROR':
        succeeded = false;
        console.error(describe(event.error));
        await event.result?.close();
        break;
      case 'END':
        if (findDemos().join() === demos) {
          onBuilt(succeeded);
        } else {
          await watcher.close();
          watchSite(dir, onBuilt);
        }
    }
  });
}

/** @param {import('rollup').RollupError} error */
function describe({ message, frame }) {
  return [`Build error: ${message}`, frame].filter(Boolean).join('\n');
}
