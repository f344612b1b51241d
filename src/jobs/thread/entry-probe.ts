// Notices a pool's worker whose script is the module of jobs itself, so that nobody will serve.
//
// A script that has ended without calling `serveJobs` proves nothing: it may yet call it from a
// promise's callback. So the probe also requires that the script exports every job of the pool.
// Importing the script's own address gives those exports, once any top-level `await` is over.
import { builtin, parentPort } from './platform';
import { markedJobNames } from './worker-entry';

/** Tells a Web Worker that it is a pool's, and the names of that pool's jobs. */
export interface Probe {
  readonly type: 'tickstream:probe';
  readonly names: readonly string[];
}

/** Tells the pool that the worker's script is the module of jobs. */
export interface Unserved {
  readonly type: 'tickstream:unserved';
}

/** The part of a Web Worker's global scope that the probe uses. */
interface WorkerScope {
  readonly location: { readonly href: string };
  importScripts(...urls: string[]): void;
  addEventListener(type: 'message', listener: (event: MessageEvent<unknown>) => void): void;
}

interface EntryState {
  hasProbed: boolean;
  isServing: boolean;
}

let isWatching = false;

/** The state is the thread's, because a bundled script that runs again has a new copy of this file. */
function entryState(): EntryState {
  const states = globalThis as Record<symbol, EntryState | undefined>;
  return (states[Symbol.for('tickstream:entry')] ??= { hasProbed: false, isServing: false });
}

/** Probes this thread's script once, if the thread is a pool's worker. Other threads see nothing. */
export function watchEntry(): void {
  if (isWatching) return;
  isWatching = true;
  const names = markedJobNames();
  if (names) setTimeout(() => void probe(nodeEntry(), names));
  else if ('WorkerGlobalScope' in globalThis) awaitProbe(globalThis as unknown as WorkerScope);
}

/**
 * Records a call of `serveJobs`, and returns whether it is the one that serves. A second listener
 * would answer each job twice, and the pool would take the second answer for the next job's result.
 */
export function claimWorker(): boolean {
  const state = entryState();
  if (!state.isServing) return (state.isServing = true);
  // A script that came through a redirect has another address, so the probe has run it again.
  if (state.hasProbed) return (state.hasProbed = false);
  throw new Error(
    'serveJobs: this worker is serving already. Call it once, as serveJobs({ ...some, ...more })',
  );
}

function awaitProbe(scope: WorkerScope): void {
  scope.addEventListener('message', (event) => {
    const message = event.data as Probe | null | undefined;
    if (message?.type !== 'tickstream:probe') return;
    event.stopImmediatePropagation();
    void probe(webEntry(scope), message.names);
  });
}

/** A classic worker's script has no exports, and importing it would run it again. */
function webEntry(scope: WorkerScope): string | undefined {
  try {
    scope.importScripts();
    // Firefox refuses only a call with an argument. This one is no URL, so nothing is fetched.
    scope.importScripts('http://[');
  } catch (error) {
    // A module worker refuses `importScripts` as such, and a classic one only the argument.
    if (error instanceof TypeError && /module/i.test(error.message)) return scope.location.href;
  }
  return undefined;
}

function nodeEntry(): string | undefined {
  const path = builtin('node:process')?.argv[1];
  return path && builtin('node:url')?.pathToFileURL(path).href;
}

async function probe(entry: string | undefined, names: readonly string[]): Promise<void> {
  const state = entryState();
  if (state.isServing || !entry || !names.length) return;
  state.hasProbed = true;
  try {
    const exported = (await import(/* @vite-ignore */ /* webpackIgnore: true */ entry)) as object;
    if (state.isServing || !names.every((name) => name in exported)) return;
    parentPort<Probe, Unserved>()?.send({ type: 'tickstream:unserved' });
  } catch {
    // The platform itself reports a script that throws.
  }
}
