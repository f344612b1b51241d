import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { noop, tap } from 'rxjs';
import { createLoop, timerClock } from 'tickstream';
import { RELOAD, skirmish } from './skirmish.mjs';

const SNAPSHOT_RATE = 20;
const REAL_CLIENTS = 4;
const { hz, seats } = skirmish;

/** Serves the skirmish in this process, and starts another to play it. */
export async function startServer(serve) {
  /** When the present tick was due. A frame that makes up for missed ones has several. */
  let due;
  let [reading, readingBefore] = [];
  const clock = timerClock(hz).pipe(
    tap((time) => {
      [readingBefore, reading] = [reading ?? time, time];
      due = readingBefore;
    }),
  );
  const loop = createLoop({ clock, hz });
  loop.ticks({ phase: 'input' }).subscribe(() => (due += loop.step));

  let seen = { lateness: [], shots: 0, hits: 0 };
  const server = await serve({ loop, snapshotRate: SNAPSHOT_RATE });
  server.room$.subscribe(({ room }) => {
    // A room gives its state when it has stepped, and sent its snapshots.
    room.state$.subscribe({ next: () => seen.lateness.push(performance.now() - due), error: noop });
    room.event$.subscribe(
      ({ status, event }) => status === 'confirmed' && seen[`${event.type}s`]++,
    );
  });
  loop.start();

  const args = [server.url, String(server.lightOnly ? 0 : REAL_CLIENTS)];
  const load = fork(new URL('server-load.mjs', import.meta.url), args, { execArgv: [] });
  const abort = () => {
    throw new Error('the load has failed');
  };
  load.once('exit', abort);
  const fill = async (rooms) => {
    load.send(rooms);
    return (await once(load, 'message'))[0];
  };

  return {
    step: loop.step,

    /** Has so many rooms played in, and after `settle` milliseconds watches them for `watch`. */
    async measure(rooms, { settle, watch }) {
      await fill(rooms);
      await sleep(settle);
      await fill(rooms);
      seen = { lateness: [], shots: 0, hits: 0 };
      const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
      await sleep(watch);
      const { inputs, deltas, predicted, real, light } = await fill(rooms);
      const { user, system } = process.cpuUsage(cpuBefore);
      const seconds = (performance.now() - start) / 1000;
      const lateness = Float64Array.from(seen.lateness).sort();
      const clients = rooms * seats;

      return {
        clients,
        p99: lateness[Math.ceil(0.99 * lateness.length) - 1],
        /** In microseconds a client a second. */
        cpu: (user + system) / seconds / clients,
        /** The least share, of all that should have happened, that did. */
        played: Math.min(
          inputs / (light * hz * seconds),
          deltas / (light * SNAPSHOT_RATE * seconds),
          real ? predicted / (real * SNAPSHOT_RATE * seconds) : 1,
          seen.shots / ((clients * hz * seconds) / RELOAD),
          seen.hits ? 1 : 0,
        ),
      };
    },

    async close() {
      load.off('exit', abort).disconnect();
      await once(load, 'exit');
      await server.close();
      loop.dispose();
    },
  };
}
