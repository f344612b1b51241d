import { marbles } from 'tickstream/testing';
import { test } from 'vitest';
import { createPlayer } from './player';

// A column is one tick. `v` is a key going down, `=` held, `^` going up, and `x` a tap.

test('opposite keys cancel, and the push ends with the last of them', () => {
  marbles(
    `
    key KeyD     -v=====^--
    key KeyA     ---v=^----
    output push  -RR00RR000
    `,
    ({ loop, input$, output }) => {
      const { push$ } = createPlayer(loop, loop.timeline('world'), input$);
      output('push', push$, ({ x }) => (x > 0 ? 'R' : x));
    },
  );
});

test('Space slows the world, and does nothing until it has recharged', () => {
  // Ticks of 500 ms, and how many tenths of a second the world moves in each.
  marbles(
    `
    key Space      --x---x--x-----
    output tenths  -55211255521125
    `,
    ({ loop, input$, output }) => {
      const world = loop.timeline('world');
      createPlayer(loop, world, input$).slowMotion$.subscribe();
      output('tenths', world.tick$, ({ delta }) => Math.round(delta / 100));
    },
    { step: 500 },
  );
});
