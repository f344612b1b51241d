// Checks that a pool's `spawn` starts the right script.
import { builtin } from './platform';

/** The kind of each job, by its name. */
type JobKinds = ReadonlyMap<string, string>;

export const ENTRY_HINT = 'Check that spawn starts the script that calls serveJobs(jobs)';

/** The key of the environment data in which a Node worker finds the job names of its pool. */
const POOL_KEY = 'tickstream:pool';

/** Describes a job that a worker lacks, if there is one. A worker may serve extra jobs. */
export function findMismatch(wanted: JobKinds, served: JobKinds): string | undefined {
  for (const [name, kind] of wanted) {
    const found = served.get(name);
    if (found === kind) continue;
    const fault = found ? `has "${name}" as a ${found}, not a ${kind}` : `has no job "${name}"`;
    return `${fault}. Give serveJobs the same jobs as createPool`;
  }
  return undefined;
}

/** Calls `spawn`, and marks the new worker with its pool's jobs for `refuseOwnWorker`. */
export function spawnMarked<Worker>(spawn: () => Worker, jobs: JobKinds): Worker {
  const threads = builtin('node:worker_threads');
  const inherited = threads?.getEnvironmentData(POOL_KEY);
  threads?.setEnvironmentData(POOL_KEY, signatureOf(jobs));
  try {
    return spawn();
  } finally {
    threads?.setEnvironmentData(POOL_KEY, inherited);
  }
}

/** Throws in a worker whose script makes its own pool again, which would spawn without end. */
export function refuseOwnWorker(jobs: JobKinds): void {
  if (builtin('node:worker_threads')?.getEnvironmentData(POOL_KEY) !== signatureOf(jobs)) return;
  throw new Error(
    'createPool: this thread is a worker of a pool with the same jobs, so each worker would start ' +
      "more. Keep createPool out of the worker's script and of the modules that it imports",
  );
}

/** Lifts `refuseOwnWorker` once the script has started: a job may make any pool that it likes. */
export function allowOwnPool(): void {
  builtin('node:worker_threads')?.setEnvironmentData(POOL_KEY, undefined);
}

function signatureOf(jobs: JobKinds): string {
  return JSON.stringify([...jobs.keys()].sort());
}
