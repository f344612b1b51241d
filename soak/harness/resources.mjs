import { createHook } from 'node:async_hooks';
import { collectGarbage } from './memory.mjs';

/** Timers, workers, ports, sockets, servers and child processes, by Node's names for them. */
const LASTING = /^(Timeout|WORKER|MESSAGEPORT|(TCP|PIPE)(SERVER)?WRAP|UDPWRAP|PROCESSWRAP)$/;

/**
 * Follows what is started from now on, and gives a way to list what has not ended. Unlike
 * `process.getActiveResourcesInfo`, it also sees what has been `unref`ed.
 */
export function watchResources() {
  const open = new Map();
  // Node opens these on first use, and never closes them.
  for (const stream of [process.stdout, process.stderr]) stream.write('');
  createHook({
    init(id, type) {
      if (LASTING.test(type)) open.set(id, type);
    },
    destroy: (id) => void open.delete(id),
  }).enable();

  return async () => {
    await collectGarbage();
    return [...open.values()];
  };
}
