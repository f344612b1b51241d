import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import * as rxjs from 'rxjs';
import * as tickstream from 'tickstream';
import { marbles } from 'tickstream/testing';
import ts from 'typescript';
import { describe, it } from 'vitest';

const page = readFileSync(new URL('../../../docs/gestures.md', import.meta.url), 'utf8');
const blocks = [...page.replaceAll('\r\n', '\n').matchAll(/^```ts\n(.*?)^```/gms)]
  .map(([, block]) => block!)
  .filter((block) => !block.includes('defineSimulation'));

/**
 * Runs the page's examples as they are written, with columns of 50 ms. The row `source ground` puts
 * the hero on the ground (1) or in the air (0). Only the calls of `watched` are drawn.
 */
function play(watched: string, diagram: string): void {
  marbles(
    diagram,
    ({ loop, input$, inTicks, output }) => {
      const hero = { isGrounded: false };
      const call$ = new rxjs.Subject<[name: string, mark: unknown]>();
      const call = (name: string, mark: unknown) => call$.next([name, mark]);
      if (diagram.includes('source ground'))
        inTicks('ground').subscribe((value) => (hero.isGrounded = value === 1));
      const names = {
        ...rxjs,
        ...tickstream,
        createActions: (time: tickstream.TimeSource, bindings: {}) =>
          tickstream.createActions(time, bindings, { input: input$ }),
        loop,
        world: loop.timeline('world'),
        hero,
        moves: {
          tap: () => call('moves', 't'),
          hold: () => call('moves', 'h'),
          doubleTap: () => call('moves', 'd'),
        },
        leap: () => {
          hero.isGrounded = false;
          call('leap', 'x');
        },
        release: (charge: number) => call('release', charge / 50),
        throwFireball: () => call('throwFireball', 'x'),
        strike: (hit: number) => call('strike', hit),
      };
      // The combo's hit-stops would slow down the other examples.
      const source = blocks.filter((block) => watched === 'strike' || !block.includes('strike'));
      const code = ts.transpile(source.join('\n'), { target: ts.ScriptTarget.ES2022 });
      compileFunction(code, [], { contextExtensions: [names] })();
      output(
        'calls',
        call$.pipe(rxjs.filter(([name]) => name === watched)),
        ([, mark]) => mark as string,
      );
    },
    { hz: 20 },
  );
}

describe("the manual's", () => {
  it('jump forgives an early press and a late one, but gives no second jump', () => {
    play(
      'leap',
      `
      source ground  -----1-----1-0-------1-0------
      key Space      ----x---------x-x----------x--
      output calls   -----x--------x---------------
      `,
    );
  });

  it('charge is released with the length of the press', () => {
    play(
      'release',
      `
      key KeyJ      -v===^--v=^-
      output calls  -----4----2-
      `,
    );
  });

  it('charge is released by a tap inside a tick or a hit-stop, and not by a press in a menu', () => {
    play(
      'release',
      `
      scale world   ---0-----1----------
      pause world   -----------===------
      key KeyJ      -x---v=^----v====^--
      output calls  -0-----0------------
      `,
    );
  });

  it('tap, hold and double tap are told apart', () => {
    play(
      'moves',
      `
      key KeyJ      -x------------v==============^--
      output calls  -------t-------------h----------
      `,
    );
  });

  it('quarter circle throws a fireball', () => {
    play(
      'throwFireball',
      `
      stick PadLeft  -vv3>>-
      key PadX       ----x--
      output calls   ----x--
      `,
    );
  });

  it('three-hit combo keeps presses through its hit-stops, and starts again after a rest', () => {
    play(
      'strike',
      `
      key KeyJ      -x---x---------x------------------------------x-------------------x---
      output calls  ---1----------2----------3----------------------1-------------------1-
      `,
    );
  });
});
