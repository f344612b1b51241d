import { map, Subject } from 'rxjs';
import { createLoop, keyboard } from 'tickstream';
import { createOverlay } from 'tickstream/devtools';
import { loopOf } from '../../../src/loop/core/handles';

const policy = { httpEquiv: 'Content-Security-Policy', content: "style-src 'self'" };
document.head.append(Object.assign(document.createElement('meta'), policy));

const loop = createLoop({ hz: 60 });
// The game listens first, and so would hear the overlay's keys before the overlay does.
keyboard().subscribe(({ control, value }) => value && game.keys.push(control));
const overlay = createOverlay(loop, { visible: false });
const events = new Subject<unknown>();
const isObserved = () => loopOf(loop).observers.ofSlots.length > 0;
const game = { loop, isObserved, overlay, createOverlay, ticks: 0, keys: [] as string[], events };

loop.ticks({ name: 'pathfinding', after: ['senses', 'sensse'] }).subscribe(() => {
  for (const end = performance.now() + 6; performance.now() < end;);
});
loop
  .ticks({ name: 'senses' })
  .pipe(
    map(() => ++game.ticks),
    overlay.tap('ticks'),
  )
  .subscribe();
loop.timeline('world').frames({ name: 'camera', phase: 'late' }).subscribe();
game.events.pipe(overlay.tap('<b>events</b>')).subscribe({ error: () => {} });
loop.start();

Object.assign(window, { game });

export type Game = typeof game;
