import { map, type Observable } from 'rxjs';
import { button, createActions, withActions } from 'tickstream';
import type { ButtonState, Loop } from 'tickstream';
import { marbles } from 'tickstream/testing';
import { it } from 'vitest';
import { dashes, jumps, swings } from './rules/moves';

type Buttons = Record<'jump' | 'dash' | 'attack' | 'ground', ButtonState>;

/** A column is a tick of 40 ms. The key `Ground` stands for the floor under the hero. */
function play(
  diagram: string,
  rule: (loop: Loop, input$: Observable<Buttons>, isGrounded: () => boolean) => Observable<string>,
): void {
  marbles(
    diagram,
    ({ loop, input$: input, output }) => {
      const [jump, dash, attack] = [button('Jump'), button('Dash'), button('Attack')];
      const actions = createActions(
        loop,
        { jump, dash, attack, ground: button('Ground') },
        { input },
      );
      const input$ = loop.ticks({ name: 'buttons' }).pipe(
        withActions(actions),
        map(([, state]) => state),
      );
      output(
        'move',
        rule(loop, input$, () => actions.current.ground.held),
      );
    },
    { step: 40 },
  );
}

const playJumps = (diagram: string): void =>
  play(diagram, (...args) => jumps(...args).pipe(map(() => 'j')));

it('jumps once within 100 ms of leaving the ground, and no later', () => {
  playJumps(`
    key Ground   -v==^-----v==^-----
    key Jump     -----xx--------x---
    output move  -----j-------------
  `);
});

it('keeps a press for 120 ms until the hero lands, and no longer', () => {
  playJumps(`
    key Ground   ----v==^--------v==
    key Jump     -x----------x------
    output move  ----j--------------
  `);
});

it('dashes once in the air, and again after a landing', () => {
  play(
    `
    key Ground   -----------------v=========
    key Dash     -x-------------x----x------
    output move  -d----e-------------d----e-
    `,
    (...args) => dashes(...args).pipe(map((isDashing) => (isDashing ? 'd' : 'e'))),
  );
});

/** A swing's first letter as it starts, `x` as it strikes, and `e` as it ends. */
const playSwings = (diagram: string): void =>
  play(diagram, (loop, input$) =>
    swings(loop, input$).pipe(
      map(({ swing, phase }) => ({ start: swing[0]!, strike: 'x', end: 'e' })[phase]),
    ),
  );

it('chains three swings from presses during a swing or just after it', () => {
  playSwings(`
    key Attack   -x---x-----------x--------------
    output move  -f--x---e--x---e-s-----x------e-
                         b
  `);
});

it('starts the combo afresh after a late press', () => {
  playSwings(`
    key Attack   -x--------------x--------
    output move  -f--x---e-------f--x---e-
  `);
});
