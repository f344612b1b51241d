// Notices a worker whose script will never call `serveJobs`. Such a script runs no code of ours,
// and no platform tells a worker's parent that its script has ended. So a script that does not name
// `serveJobs` gets a trial: a spare worker imports it, and reports when its top level has ended.
//
// The pool's own workers are not started through that import. They would have a `blob:` address,
// against which no relative URL resolves, and a Content-Security-Policy may forbid them.
import { catchError, defer, EMPTY, mergeMap, Observable, share } from 'rxjs';
import type { Entry } from './entry-address';
import { builtin, portOf, watchWorker, type WorkerLike } from './platform';

/**
 * Finds the name in code, but not after a word, as in a comment or a pool's messages. A minified
 * bundle keeps the name in the errors of `serveJobs`. The brackets keep the pattern from finding
 * itself in a bundle.
 */
const NAMES_SERVE_JOBS = /(?<![a-z] )serveJob[s]/;

const ENDED = 'tickstream:ended';
const THREW = 'tickstream:threw';

/** Starts a worker as the pool does, so that the script finds the same surroundings. */
type Spawner = (spawn: () => WorkerLike) => WorkerLike;

/**
 * Errors if the script ends without serving, and completes if it serves or nothing can be told.
 * Subscribers share one check.
 */
export function checkEntry(entry: Entry, spawner: Spawner): Observable<never> {
  return defer(() => readText(entry.url)).pipe(
    mergeMap((text) => (NAMES_SERVE_JOBS.test(text) ? EMPTY : endsUnserved(entry, spawner))),
    // A script that cannot be read or tried may still be right. If not, its own worker will tell.
    catchError(() => EMPTY),
    mergeMap(() => {
      throw new Error(`ran ${entry.url} to its end`);
    }),
    share(),
  );
}

async function readText(url: string): Promise<string> {
  const files = builtin('node:fs/promises');
  if (files && url.startsWith('file:')) return files.readFile(new URL(url), 'utf8');
  return (await fetch(url)).text();
}

/** Runs the script in a spare worker, and emits if its top level ends before it serves. */
function endsUnserved({ url, options, Worker, isNode }: Entry, spawner: Spawner): Observable<void> {
  return new Observable((subscriber) => {
    const port = isNode ? "process.getBuiltinModule('node:worker_threads').parentPort" : 'self';
    const report = (type: string): string => `() => ${port}.postMessage({ type: '${type}' })`;
    const source = `import(${JSON.stringify(url)}).then(${report(ENDED)}, ${report(THREW)});`;
    const worker = spawner(() => {
      // The script's output has been printed once already, by the pool's own worker.
      if (isNode) return new Worker(source, { ...options, eval: true, stdout: true, stderr: true });
      const address = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
      subscriber.add(() => URL.revokeObjectURL(address));
      return new Worker(address, options);
    });
    watchWorker(worker, () => subscriber.complete());
    portOf<{ type?: unknown } | null | undefined, never>(worker).listen((message) => {
      const type = message?.type;
      if (type === ENDED) subscriber.next();
      if (type === ENDED || type === THREW || type === 'tickstream:ready') subscriber.complete();
    });
    return () => void worker.terminate();
  });
}
