import { expect, it } from 'vitest';
import { describeInBrowser } from '../../support/browser';
import { show } from '../rig';
import { openGame } from './page';
import type { Game } from './page.fixture';

/** The page's game, with a plain S and these names for "fire". */
async function openWith(...names: string[]) {
  const opened = await openGame();
  const { page, game, prevented } = opened;
  const actions = await game.evaluateHandle(({ actions: old, tickstream, loop }, fire) => {
    const { button, createActions } = tickstream;
    old.dispose();
    return createActions(loop, { fire: button(fire), back: button('KeyS') });
  }, names);
  /** Runs a tick, and gives the states of "fire" and "back". */
  const tick = async () => {
    await game.evaluate((each) => each.tick());
    return Object.values(await actions.evaluate(({ current }) => current)).map(show);
  };
  const keeps = (keys: string) => page.keyboard.press(keys).then(() => prevented('keydown'));
  return { ...opened, actions, tick, keeps };
}

describeInBrowser('chords', () => {
  it('fire alone and are kept from the browser, whose other shortcuts stay', async () => {
    const { tick, keeps } = await openWith('Ctrl+S', 'Meta+K');
    for (const keys of ['ControlLeft+KeyS', 'ControlRight+KeyS', 'Meta+KeyK']) {
      expect([await keeps(keys), await tick()]).toEqual([true, ['pressed released', '']]);
    }
    expect([await keeps('Shift+KeyS'), await tick()]).toEqual([true, ['', 'pressed released']]);
    for (const keys of ['Meta+KeyS', 'Control+KeyK', 'KeyK']) expect(await keeps(keys)).toBe(false);
  });

  it('are kept through auto-repeat, and released on blur', async () => {
    const { page, tick, prevented, blur } = await openWith('Ctrl+S');
    for (const key of ['Control', 'KeyS', 'KeyS']) await page.keyboard.down(key);
    expect([await prevented('keydown'), await tick()]).toEqual([true, ['held pressed', '']]);
    await blur();
    expect(await tick()).toEqual(['released', '']);
  });

  it('count a modifier that went down elsewhere', async () => {
    const { page, tick, keeps } = await openWith('Ctrl+S');
    await page.focus('input');
    await page.keyboard.down('ControlRight');
    await page.$eval('input', (input) => input.blur());
    expect([await keeps('KeyS'), await tick()]).toEqual([true, ['pressed released', '']]);
    await page.keyboard.up('ControlRight');
    expect([await keeps('KeyS'), await tick()]).toEqual([true, ['', 'pressed released']]);
  });

  it('take the wheel from the zoom', async () => {
    const { page, game, tick, keeps } = await openWith('Ctrl+Wheel>0');
    await page.mouse.move(200, 100);
    await page.keyboard.down('Control');
    await page.waitForFunction(({ events }) => events.at(-1)?.control === 'ControlLeft', game);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(({ prevented }) => prevented.wheel, game);
    expect([await tick(), await keeps('KeyS')]).toEqual([['pressed released', ''], false]);
  });

  it('are kept by the keyboard alone, if listed', async () => {
    const { game, keeps } = await openWith();
    await game.evaluate(({ tickstream }) => {
      tickstream.keyboard({ preventDefault: ['Ctrl+P'] }).subscribe();
    });
    expect([await keeps('Control+KeyP'), await keeps('KeyP')]).toEqual([true, false]);
  });
});

describeInBrowser('rebinding', () => {
  /** A page whose button asks for a new control for "fire", and counts its clicks in its text. */
  async function openMenu() {
    const opened = await openWith('KeyF');
    await opened.actions.evaluate((actions) => {
      const button = document.querySelector('button')!;
      const place = { action: 'fire', source: 0 } as const;
      button.onclick = () => {
        button.append('!');
        actions.nextControl({ for: place }).subscribe((control) => actions.replace(place, control));
      };
    });
    const bound = () => opened.actions.evaluate(({ controls }) => controls[0]!.control);
    return { ...opened, bound };
  }

  it('keeps the chosen press from the game and the browser, and lasts over a reload', async () => {
    const { page, actions, tick, keeps, bound } = await openMenu();
    await page.click('button');
    expect([await keeps('Control+KeyS'), await tick()]).toEqual([true, ['', '']]);
    expect([await bound(), await keeps('Control+KeyP')]).toEqual(['Ctrl+KeyS', false]);
    await actions.evaluate((each) => (sessionStorage.controls = each.save()));

    await page.reload();
    const game = await page.evaluateHandle(() => {
      const { game } = window as unknown as { game: Game };
      const saved = sessionStorage.getItem('controls');
      game.actions.dispose();
      game.actions = game.tickstream.createActions(game.loop, game.controls, { saved });
      return game;
    });
    await page.keyboard.press('Control+KeyS');
    expect(show(await game.evaluate((each) => each.tick().fire))).toBe('pressed released');
  });

  it.each(['Space', 'Enter', 'Tab'])('takes %s from a button that has the focus', async (key) => {
    const { page, tick, keeps, bound } = await openMenu();
    await page.press('button', 'Enter');
    expect([await tick(), await bound()]).toEqual([['', ''], 'KeyF']);
    expect([await keeps(key), await tick(), await bound()]).toEqual([true, ['', ''], key]);
    expect(await page.textContent('button:focus')).toBe('Go!');
  });

  it('takes the right button over the widget, without a context menu', async () => {
    const { page, tick, prevented, bound } = await openMenu();
    await page.click('button');
    await page.click('button', { button: 'right' });
    expect([await tick(), await bound()]).toEqual([['', ''], 'MouseRight']);
    expect(await prevented('contextmenu')).toBe(true);
  });

  it('does not take the Alt of Alt+Tab', async () => {
    const { page, tick, bound, blur, focus } = await openMenu();
    await page.click('button');
    await page.keyboard.down('Alt');
    await blur();
    await page.keyboard.up('Alt');
    await focus();
    await page.keyboard.press('KeyG');
    expect([await tick(), await bound()]).toEqual([['', ''], 'KeyG']);
  });

  it('is cancelled by Escape, and leaves typing alone', async () => {
    const { page, tick, keeps, bound } = await openMenu();
    await page.click('button');
    await page.type('input', 'ab');
    await page.$eval('input', (input) => input.blur());
    await page.keyboard.press('Escape');
    await tick();
    expect([await keeps('KeyG'), await tick(), await bound()]).toEqual([false, ['', ''], 'KeyF']);
    expect(await page.inputValue('input')).toBe('ab');
  });

  it("labels keys by the browser's own layout map", async () => {
    const { game } = await openGame();
    const [label, written] = await game.evaluate(async ({ tickstream }) => {
      type Keyboard = { getLayoutMap(): Promise<Map<string, string>> };
      const layout = await (navigator as unknown as { keyboard: Keyboard }).keyboard.getLayoutMap();
      return [(await tickstream.controlLabels())('Ctrl+KeyW'), layout.get('KeyW') ?? 'w'];
    });
    expect(label).toBe(`Ctrl+${written!.toUpperCase()}`);
  });
});

describeInBrowser('mouse look', () => {
  it('turns in each of the frames between two ticks', async () => {
    const { page, game } = await openGame();
    await page.mouse.move(200, 100);
    const view = await game.evaluateHandle(({ tickstream, loop }) => {
      const { createActions, createAim, look } = tickstream;
      const actions = createActions(loop, { look: look({ x: 'MouseX', y: 'MouseY' }) });
      const aim = createAim(loop, actions, 'look');
      const yaws: number[] = [];
      aim.frame$.subscribe(({ yaw }) => yaws.push(yaw));
      return { aim, yaws };
    });
    for (let i = 1; i <= 6; i++) {
      await page.mouse.move(200 + 5 * i, 100);
      await game.evaluate(({ clock }) => clock.advance(4));
    }
    await game.evaluate(({ tick }) => tick());
    expect(await view.evaluate(({ yaws, aim }) => [yaws, aim.value.yaw])).toEqual([
      [5, 10, 15, 20, 25, 30, 30],
      30,
    ]);
  });
});
