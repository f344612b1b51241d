import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import * as rxjs from 'rxjs';
import * as tickstream from 'tickstream';
import { marbles } from 'tickstream/testing';
import ts from 'typescript';
import { expect, it } from 'vitest';

const page = readFileSync(new URL('../../../docs/rebinding.md', import.meta.url), 'utf8');
const example = page.split(/^```\w*/m).find((block) => block.includes('const menuActions'))!;

it("the manual's menu stays open on the Esc that cancels a wait, and closes on the next", () => {
  let jump = (): unknown => undefined;
  marbles(
    `
    source click   -c------c-c--------
    key Escape     ---x--x----------x-
    key KeyJ       -------------x-----
    output closes  ------x----------x-
    `,
    ({ loop, input$, inTicks, output }) => {
      const createActions = <B extends tickstream.Bindings<B>>(time: typeof loop, bindings: B) =>
        tickstream.createActions(time, bindings, { input: input$ });
      const actions = createActions(loop, { jump: tickstream.button('Space') });
      const close$ = new rxjs.Subject<string>();
      const closeMenu = () => close$.next('x');
      const names = { ...rxjs, ...tickstream, loop, createActions, actions, closeMenu };
      const code = `${ts.transpile(example, { target: ts.ScriptTarget.ES2022 })}return choose;`;
      const choose = compileFunction(code, [], { contextExtensions: [names] })();
      inTicks('click').subscribe(() => choose(actions.controls[0]));
      output('closes', close$);
      jump = () => actions.bindings.jump.sources;
    },
  );
  expect(jump()).toEqual(['KeyJ']);
});
