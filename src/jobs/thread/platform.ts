/** One end of the message channel between two threads. */
export interface Port<In, Out> {
  send(message: Out, transfer?: readonly object[]): void;
  listen(receive: (message: In) => void): void;
}

/** The part of a Web Worker that a pool uses. */
export interface WebWorkerLike {
  postMessage(message: unknown, transfer?: unknown): void;
  addEventListener(type: string, listener: (event: object) => void): void;
  terminate(): unknown;
}

/** The part of a `Worker` from `node:worker_threads` that a pool uses. */
export interface NodeWorkerLike {
  postMessage(message: unknown, transfer?: unknown): void;
  on(type: string, listener: (value: unknown) => void): unknown;
  terminate(): unknown;
}

/** A browser's `Worker`, or one from `node:worker_threads`. */
export type WorkerLike = WebWorkerLike | NodeWorkerLike;

type Endpoint = Omit<WebWorkerLike, 'terminate'> | Omit<NodeWorkerLike, 'terminate'>;

interface Builtins {
  'node:os': { availableParallelism(): number };
  'node:fs/promises': { readFile(url: URL, encoding: 'utf8'): Promise<string> };
  'node:module': { syncBuiltinESMExports(): void };
  'node:url': { pathToFileURL(path: string): { readonly href: string } };
  'node:worker_threads': {
    parentPort: Endpoint | null;
    getEnvironmentData(key: string): unknown;
    setEnvironmentData(key: string, value: unknown): void;
  };
}

/** One of Node's modules, without an import that a bundler for the web would trip over. */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined {
  const host = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  return host.process?.getBuiltinModule?.(name) as Builtins[Name] | undefined;
}

export function coreCount(): number {
  return (
    builtin('node:os')?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 2
  );
}

export function portOf<In, Out>(endpoint: Endpoint): Port<In, Out> {
  return {
    send: (message, transfer = []) => endpoint.postMessage(message, transfer),
    listen(receive) {
      if ('on' in endpoint) endpoint.on('message', (message) => receive(message as In));
      else endpoint.addEventListener('message', (event) => receive((event as { data: In }).data));
    },
  };
}

/** The port to the thread that started this one. Undefined on a main thread. */
export function parentPort<In, Out>(): Port<In, Out> | undefined {
  const web = 'WorkerGlobalScope' in globalThis ? (globalThis as Endpoint) : undefined;
  const endpoint = builtin('node:worker_threads')?.parentPort ?? web;
  return endpoint && portOf(endpoint);
}

/** Calls `lost` with each sign that a worker can no longer be trusted. */
export function watchWorker(
  worker: WorkerLike,
  onLost: (how: string, cause?: unknown) => void,
): void {
  const unreadable = (): void => onLost('sent a message that could not be read');
  if ('on' in worker) {
    worker.on('error', (error) => onLost(`crashed (${String(error)})`, error));
    worker.on('exit', (code) => onLost(`exited with code ${String(code)}`));
    worker.on('messageerror', unreadable);
    return;
  }
  worker.addEventListener('messageerror', unreadable);
  worker.addEventListener('error', (event) => {
    (event as Event).preventDefault();
    // A script that fails to load gives an event with no message.
    const { message, filename, lineno } = event as Partial<ErrorEvent>;
    onLost(
      message ? `crashed (${message}, at ${filename}:${lineno})` : 'could not load its script',
    );
  });
}

export function isWorker(value: unknown): value is WorkerLike {
  const has = (method: string): boolean => typeof Reflect.get(Object(value), method) === 'function';
  return has('postMessage') && has('terminate') && (has('on') || has('addEventListener'));
}
