// Finds out which script `spawn` starts. Bundlers need `new Worker` in the user's own code, and a
// worker does not tell its address. So the constructor is watched for the length of that call.
import { builtin, type WorkerLike } from './platform';

type WorkerClass = new (script: unknown, options?: object) => WorkerLike;

/** A worker's script, with what it takes to start another worker like it. */
export interface Entry {
  readonly url: string;
  readonly options: object | undefined;
  readonly Worker: WorkerClass;
  readonly isNode: boolean;
}

/** Calls `spawn`, whose worker is made exactly as it asks. `entry` is there if it could be seen. */
export function spawnWatched(spawn: () => WorkerLike): { worker: WorkerLike; entry?: Entry } {
  const entries = new Map<unknown, Entry>();
  const threads = builtin('node:worker_threads');
  const owner: object = threads ?? globalThis;
  const Worker = Reflect.get(owner, 'Worker') as WorkerClass | undefined;
  if (!Worker) return { worker: spawn() };

  const install = (value: WorkerClass): void => {
    Reflect.set(owner, 'Worker', value);
    // This call updates the binding that `import { Worker }` gives in Node.
    builtin('node:module')?.syncBuiltinESMExports();
  };
  install(
    new Proxy(Worker, {
      construct(target, args: ConstructorParameters<WorkerClass>, newTarget): WorkerLike {
        const worker = Reflect.construct(target, args, newTarget) as WorkerLike;
        const url = urlOf(...args);
        if (url) entries.set(worker, { url, options: args[1], Worker, isNode: !!threads });
        return worker;
      },
    }),
  );
  try {
    const worker = spawn();
    return { worker, entry: entries.get(worker) };
  } finally {
    install(Worker);
  }
}

/** The absolute address of a worker's script. Code that Node is to evaluate has none. */
function urlOf(script: unknown, options?: { eval?: boolean }): string | undefined {
  if (options?.eval) return undefined;
  const urls = builtin('node:url');
  if (urls) return typeof script === 'string' ? urls.pathToFileURL(script).href : String(script);
  const scope = globalThis as { document?: { baseURI: string }; location?: { href: string } };
  const base = scope.document?.baseURI ?? scope.location?.href;
  // The worker's constructor has parsed this address already.
  return new URL(String(script), base).href;
}
