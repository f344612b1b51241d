// Three ways to play one set of rules. Each gives `arcade` to another driver.
import { filter, ignoreElements, map, merge, type Observable, scan, startWith } from 'rxjs';
import { Subject, takeUntil, tap, withLatestFrom } from 'rxjs';
import { createLoop, type Loop, withActions } from 'tickstream';
import { type Peers, rollback, type Transport } from 'tickstream/net';
import {
  type EventReport,
  playReplay,
  type Replay,
  simulate,
  type TickStates,
} from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { type Controls, firstPlayer, onlyPlayer, secondPlayer } from './controls';
import { arcade } from './rules/arcade';
import type { ArcadeEvent, State } from './rules/report';

/** What the page gives each mode. */
export interface Cabinet {
  readonly loop: Loop;
  readonly actions: Controls;
  /** Follows a stream, except while the game is paused. */
  readonly unpaused: <T>(source: Observable<T>) => Observable<T>;
}

/** One game in one of the modes. */
export interface Play {
  readonly mode: 'solo' | 'co-op' | 'replay';
  /** The game runs while this is subscribed. A replay's completes at its end. */
  readonly state$: Observable<TickStates<State>>;
  readonly event$: Observable<EventReport<ArcadeEvent>>;
  /** A line that says what the driver is doing. */
  readonly caption$: Observable<string>;
  save?(): string;
  replay(): Replay;
  dispose(): void;
}

const HISTORY_TICKS = 10 * arcade.hz;
/** How many ticks a rewind goes back in each tick. */
const REWIND_TICKS = 2;
/** The link between the two peers of a co-op game: poor enough to make them guess wrong. */
const LINK = { latency: 50, jitter: 10, loss: 0.05 };

/** One player, who can rewind and save. Throws a `SaveError` if `saved` cannot be loaded. */
export function solo(cabinet: Cabinet, seed: number, saved?: string): Play {
  const { loop, actions, unpaused } = cabinet;
  const match = simulate(arcade, { loop, seed, historyTicks: HISTORY_TICKS, record: true });
  try {
    if (saved !== undefined) match.load(saved);
  } catch (error) {
    match.dispose();
    throw error;
  }

  // A match stands still while nothing is subscribed. It gets an input as soon as it goes on, since
  // one tick without any would be taken for the player leaving.
  const input$ = pressed$(cabinet).pipe(startWith(actions.current), map(onlyPlayer));
  const rewind$ = rewinding$(cabinet).pipe(tap(() => match.rewind(REWIND_TICKS)));
  return {
    mode: 'solo',
    state$: unpaused(merge(input$.pipe(match.run), rewind$.pipe(ignoreElements()))),
    event$: match.event$,
    caption$: match.status$.pipe(map((status) => (status === 'rewinding' ? '◀◀ Rewinding' : ''))),
    save: () => match.save(),
    replay: () => match.replay(),
    dispose: () => match.dispose(),
  };
}

/** A recorded game. The recording holds only the seed and the inputs, and the rules do the rest. */
export function watch(cabinet: Cabinet, replay: Replay): Play {
  const playback = playReplay(arcade, replay, { loop: cabinet.loop });
  const rewind$ = rewinding$(cabinet).pipe(
    withLatestFrom(playback.stats$, (_, { tick }) => playback.seek(tick - REWIND_TICKS)),
  );
  const seconds = (ticks: number): number => Math.floor(ticks / arcade.hz);
  return {
    mode: 'replay',
    state$: cabinet
      .unpaused(merge(playback.state$, rewind$.pipe(ignoreElements())))
      .pipe(takeUntil(playback.stats$.pipe(filter(({ tick, ticks }) => tick === ticks)))),
    event$: playback.event$,
    caption$: playback.stats$.pipe(
      map(({ tick, ticks }) => `Replay · ${seconds(tick)} of ${seconds(ticks)} s`),
    ),
    replay: () => replay,
    dispose: () => playback.dispose(),
  };
}

/**
 * Two players at one screen, which shows the host's game. Each has a peer that runs all the rules,
 * and hears of the other's input over a simulated link. To play on two machines, take `peers` from
 * `meetPeers`, as the arena-p2p demo does.
 */
export function coOp(cabinet: Cabinet, seed: number): Play {
  const network = createNetwork({ seed });
  const createPeer = (peers: Peers) => {
    // A peer that is ahead slows its loop, so each has its own.
    const loop = createLoop({ clock: network.clock(arcade.hz), hz: arcade.hz });
    const match = rollback(arcade, { loop, peers, seed, record: true });
    return { loop, match };
  };
  const guest$ = new Subject<Transport>();
  const host = createPeer({ guest$ });
  const guest = createPeer({ host: network.route(LINK).to((far) => guest$.next(far)) });

  // The page's ticks move the network's time, so a pause stops both peers and the link between them.
  // Their loops are stopped too, or `rollback` would keep them going in a hidden tab.
  const loops = [guest.loop, host.loop];
  const time$ = cabinet.loop.ticks({ name: 'peers', phase: 'physics' }).pipe(
    tap({
      subscribe: () => loops.forEach((loop) => loop.start()),
      next: ({ delta }) => network.run(delta),
      finalize: () => loops.forEach((loop) => loop.stop()),
    }),
  );
  return {
    mode: 'co-op',
    state$: merge(
      pressed$(cabinet).pipe(map(firstPlayer), host.match.run),
      pressed$(cabinet).pipe(map(secondPlayer), guest.match.run, ignoreElements()),
      cabinet.unpaused(time$).pipe(ignoreElements()),
    ),
    event$: host.match.event$,
    caption$: host.match.stats$.pipe(
      scan((sum, { rollbackTicks }) => sum + rollbackTicks, 0),
      map((sum) => `Player 2: arrows, M and N · ${LINK.latency} ms away · ${sum} ticks run again`),
    ),
    replay: () => host.match.replay(),
    dispose: () => loops.forEach((loop) => loop.dispose()),
  };
}

function pressed$({ loop, actions }: Cabinet): Observable<Controls['current']> {
  return loop.ticks({ name: 'controls', phase: 'input' }).pipe(
    withActions(actions),
    map(([, pressed]) => pressed),
  );
}

function rewinding$(cabinet: Cabinet): Observable<unknown> {
  return pressed$(cabinet).pipe(filter(({ rewind }) => rewind.held));
}
