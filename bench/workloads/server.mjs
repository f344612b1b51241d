import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { PING_EVERY } from './server-clients.mjs';
import { RELOAD, skirmish, SNAPSHOT_RATE } from './skirmish.mjs';

const { hz, seats } = skirmish;

/** Starts a process that answers each message with one of its own. */
function startProcess(file, argument, execArgv) {
  const child = fork(new URL(file, import.meta.url), [argument], { execArgv });
  const abort = () => {
    throw new Error(`${file} has failed`);
  };
  child.once('exit', abort);
  const hear = async () => (await once(child, 'message'))[0];
  return {
    hear,
    ask(question) {
      child.send(question);
      return hear();
    },
    async close() {
      child.off('exit', abort).disconnect();
      await once(child, 'exit');
    },
  };
}

/**
 * Serves the skirmish on loopback in one process, and starts another to play it. The server gets
 * this process's flags, such as `--cpu-prof`.
 *
 * @param {'tickstream' | 'bare ws'} name
 */
export async function startServer(name) {
  const server = startProcess('server-process.mjs', name, process.execArgv);
  const load = startProcess('server-load.mjs', await server.hear(), []);

  return {
    /**
     * Has so many rooms played in, and after `settleMs` watches them for `watchMs`. Both processes
     * then rest with their sockets open, so that no joining falls into the next round.
     */
    async play(rooms, { settleMs, watchMs }) {
      const tell = (isRunning) =>
        Promise.all([server.ask({ isRunning }), load.ask({ rooms, isRunning })]);
      await tell(true);
      await sleep(settleMs);
      await tell(true);
      await sleep(watchMs);
      const [{ seconds, cpuUs, p99, shot, hit }, { inputs, deltas, pongs }] = await tell(false);

      const clientSeconds = rooms * seats * seconds;
      return {
        /** In microseconds for a client's second. */
        cpu: cpuUs / clientSeconds,
        /** How many milliseconds late a tick ends, at the 99th percentile. */
        p99,
        /** What happened, as shares of what should have. */
        shares: {
          inputs: inputs / (clientSeconds * hz),
          snapshots: deltas / (clientSeconds * SNAPSHOT_RATE),
          pongs: pongs / ((clientSeconds * hz) / PING_EVERY),
          shots: shot / ((clientSeconds * hz) / RELOAD),
          hits: hit ? 1 : 0,
        },
      };
    },

    async close() {
      await load.close();
      await server.close();
    },
  };
}
