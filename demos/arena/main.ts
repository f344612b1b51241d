// The game is in rules/arena.ts. This file gives it two drivers: one plays it, and one replays it.
import { defer, filter, finalize, map, merge, type Observable, startWith } from 'rxjs';
import { switchAll, switchMap, tap, withLatestFrom } from 'rxjs';
import { createLoop, pauseOnBlur } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { createOverlay } from 'tickstream/devtools';
import { playReplay, type Replay, simulate } from 'tickstream/sim';
import { scaleSlider } from '../shared/slider';
import { showNotice, withStage } from '../shared/stage';
import { createPanel } from './panel';
import { loadReplay, saveReplay } from './replay-files';
import { arena } from './rules/arena';
import { controls } from './view/controls';
import { createView } from './view/view';

/** How many ticks a rewind goes back in each tick. */
const REWIND = 2;

withStage((scene) => {
  const loop = createLoop({ clock: engineClock(scene.getEngine()), hz: arena.hz });
  const overlay = createOverlay(loop, { visible: false, button: true });
  const view = createView(scene);
  const panel = createPanel(loop);

  // `?seed=7` fixes the bots. A match runs only while it is subscribed, so it waits out a replay.
  const seed = Number(new URLSearchParams(location.search).get('seed') ?? Date.now()) >>> 0;
  const live = simulate(arena, { loop, seed, historyTicks: 10 * arena.hz, record: true });

  const play = (): Observable<unknown> =>
    merge(
      view.show(live, 0),
      controls(loop, view).pipe(live.run),
      panel.rewind$.pipe(tap(() => live.rewind(REWIND))),
      panel.save$.pipe(tap(() => saveReplay(live.replay()))),
      live.status$.pipe(tap(panel.showLive)),
      live.stats$.pipe(tap(({ tick }) => panel.showTime(tick, tick))),
      live.event$.pipe(
        filter(({ status }) => status === 'confirmed'),
        map(({ event }) => event.type),
        overlay.tap('events'),
      ),
    );

  const watch = (replay: Replay, start: number): Observable<unknown> =>
    defer(() => {
      const playback = playReplay(arena, replay, { loop });
      return merge(
        view.show(playback),
        panel.save$.pipe(tap(() => saveReplay(replay))),
        playback.status$.pipe(tap(panel.showPlayback)),
        playback.stats$.pipe(tap(({ tick, ticks }) => panel.showTime(tick, ticks))),
        playback.mismatch$.pipe(tap(panel.showMismatch)),
        merge(
          panel.rewind$.pipe(withLatestFrom(playback.stats$, (_, { tick }) => tick - REWIND)),
          panel.scrub$.pipe(startWith(start)),
        ).pipe(tap((tick) => playback.seek(tick))),
      ).pipe(finalize(() => playback.dispose()));
    });

  // A drag on the bar during play turns the match so far into a replay.
  merge(
    panel.resume$.pipe(startWith(null), map(play)),
    panel.review$.pipe(map((tick) => watch(live.replay(), tick))),
    panel.file$.pipe(
      switchMap((file) => loadReplay(file, panel.tell)),
      map((replay) => watch(replay, 0)),
    ),
  )
    .pipe(switchAll())
    .subscribe({ error: (error) => showNotice(String(error)) });

  scaleSlider('speed', loop);
  pauseOnBlur(loop);
  renderScene(loop, scene);
  loop.start();
});
