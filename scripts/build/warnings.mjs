/**
 * Fails the build on an import that leads nowhere, which Rollup would leave for the user to find.
 * Import cycles inside other people's packages are not ours to fix, and are not reported.
 *
 * @type {import('rollup').WarningHandlerWithDefault}
 */
export function onwarn(warning, report) {
  if (warning.code === 'UNRESOLVED_IMPORT') {
    throw new Error(`Cannot find "${warning.exporter}", imported by ${warning.id}`);
  }
  const foreign = warning.ids?.every((id) => id.includes('node_modules'));
  if (warning.code !== 'CIRCULAR_DEPENDENCY' || !foreign) report(warning);
}
