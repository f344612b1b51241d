import { library } from './scripts/build/library.mjs';
import { site, siteFolder } from './scripts/build/site.mjs';

/**
 * Builds the library into dist/ and the demos into site/; with `--configLibrary`, the library alone.
 *
 * @type {import('rollup').RollupOptionsFunction}
 */
export default ({ configLibrary }) => (configLibrary ? library : [...library, ...site(siteFolder)]);
