import { expect, it } from 'vitest';
import { describeInBrowser } from '../../support/browser';
import { openGame } from './page';

describeInBrowser('the keyboard', () => {
  it('gives one press for auto-repeat, and one release on blur or hiding', async () => {
    const { page, fire, take, blur, focus, setHidden } = await openGame();
    for (let i = 0; i < 3; i++) await page.keyboard.down('Space');
    expect(await fire()).toBe('held pressed');
    await blur();
    expect([await fire(), await fire()]).toEqual(['released', '']);
    await focus();
    await page.keyboard.down('Space');
    expect(await fire()).toBe('held');
    await setHidden(true);
    await page.keyboard.up('Space');
    expect(await take(/./)).toEqual(['Space 1', 'Space 0', 'Space 1', 'Space 0']);
  });

  it('releases with Meta the keys whose keyup macOS swallows', async () => {
    const { page, take } = await openGame();
    for (const key of ['Shift', 'KeyF', 'Meta']) await page.keyboard.down(key);
    await page.keyboard.up('Meta');
    expect(await take(/Key|Shift/)).toEqual(['ShiftLeft 1', 'KeyF 1', 'KeyF 0']);
  });

  it('leaves typing alone, but takes a release in a field', async () => {
    const { page, fire, take } = await openGame();
    await page.keyboard.down('KeyF');
    await page.focus('textarea');
    expect(await fire()).toBe('held pressed');
    await page.keyboard.up('KeyF');
    expect(await take(/./)).toEqual(['KeyF 1', 'KeyF 0']);
    for (const field of ['input', 'textarea', 'p', '#inner', 'select']) {
      await page.focus(field);
      await page.keyboard.type('f f');
    }
    await page.evaluate(() =>
      dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyF', isComposing: true })),
    );
    expect([await take(/./), await fire()]).toEqual([[], 'released']);
    expect(await page.inputValue('#inner')).toBe('f f');
  });

  it('leaves Space and Enter to a focused button, and other keys to the game', async () => {
    const { page, take } = await openGame();
    await page.$eval('button', (button) => (button.onclick = () => button.append('!')));
    for (const key of ['Space', 'Enter', 'KeyF']) await page.press('button', key);
    expect(await page.textContent('button')).toBe('Go!!');
    expect(await take(/./)).toEqual(['KeyF 1', 'KeyF 0']);
  });

  it('keeps bound keys from the browser, but not shortcuts, and follows rebinding', async () => {
    const { page, game, prevented } = await openGame();
    const keeps = (keys: string) => page.keyboard.press(keys).then(() => prevented('keydown'));
    await page.keyboard.down('Space');
    expect(await keeps('Space')).toBe(true);
    expect([await keeps('KeyF'), await keeps('KeyG')]).toEqual([true, false]);
    expect([await keeps('Control+KeyF'), await keeps('Meta+KeyF')]).toEqual([false, false]);
    expect(await page.evaluate(() => scrollY)).toBe(0);

    await game.evaluate(({ actions, tickstream }) =>
      actions.rebind('fire', tickstream.button(['KeyG'])),
    );
    expect([await keeps('KeyG'), await keeps('Space')]).toEqual([true, false]);
    await page.waitForFunction(() => scrollY > 0);
  });

  it('keeps bound keys of an input that the user put together, unless told not to', async () => {
    const { page, game, prevented } = await openGame();
    for (const preventDefault of [false, true]) {
      await game.evaluate(({ actions, tickstream, loop, controls, devices }, keep) => {
        actions.dispose();
        tickstream.createActions(loop, controls, { input: devices, preventDefault: keep });
      }, preventDefault);
      await page.keyboard.press('KeyF');
      expect(await prevented('keydown')).toBe(preventDefault);
    }
  });
});

describeInBrowser('the pointer', () => {
  it('gives position, movement and chords, and follows a drag outside', async () => {
    const { page, game, take, prevented } = await openGame();
    await page.mouse.move(190, 108);
    await take(/./);
    await page.mouse.move(200, 100);
    expect(await game.evaluate(({ events }) => events.at(-1))).toMatchObject({ x: 100, y: 50 });
    expect(await take(/./)).toEqual(['PointerX -0.5', 'PointerY 0.5', 'MouseX 10', 'MouseY 8']);

    await page.mouse.down();
    await page.mouse.down({ button: 'right' });
    expect(await prevented('contextmenu')).toBe(true);
    await page.mouse.up();
    await page.mouse.move(700, 100);
    await page.mouse.up({ button: 'right' });
    await page.mouse.click(700, 100);
    expect(await take(/Mouse/)).toEqual([
      'MouseLeft 1',
      'MouseRight 1',
      'MouseLeft 0',
      'MouseX 500',
      'MouseRight 0',
    ]);
  });

  it('releases a button on blur, and leaves a click in a field alone', async () => {
    const { page, fire, blur, prevented } = await openGame();
    await page.click('input', { button: 'right' });
    expect([await fire(), await prevented('contextmenu')]).toEqual(['', false]);
    await page.mouse.move(200, 100);
    await page.mouse.down({ button: 'right' });
    expect(await fire()).toBe('held pressed');
    await blur();
    expect(await fire()).toBe('released');
    await page.mouse.move(210, 100);
    await page.mouse.up({ button: 'right' });
    expect(await fire()).toBe('');
  });

  it('gives the wheel in pixels, and scrolls only when it is unbound', async () => {
    const { page, game, prevented } = await openGame();
    await page.mouse.move(200, 100);
    await page.mouse.wheel(0, 120);
    await expect.poll(() => prevented('wheel')).toBe(true);
    const zooms = await game.evaluate(({ tick, canvas, actions, tickstream }) => {
      const first = tick().zoom;
      canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: -3, deltaMode: 1 }));
      const second = tick().zoom;
      actions.rebind('zoom', tickstream.axis([]));
      return [first, second, scrollY];
    });
    expect(zooms).toEqual([-120, 48, 0]);
    await page.mouse.wheel(0, 120);
    await page.waitForFunction(() => scrollY > 0);
  });

  it('follows each finger, without scrolling, until it lifts or is cancelled', async () => {
    const { page, game, cdp, fire } = await openGame({ hasTouch: true });
    const [a, b] = [
      { id: 1, x: 150, y: 240 },
      { id: 2, x: 400, y: 100 },
    ];
    const touch = (
      type: 'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel',
      ...touchPoints: (typeof a)[]
    ) => cdp.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', a);
    await touch('touchMove', { ...a, y: 60 });
    await touch('touchStart', { ...a, y: 60 }, b);
    await touch('touchEnd', b);
    expect([await fire(), await page.evaluate(() => scrollY)]).toEqual(['held pressed', 0]);
    await touch('touchCancel');
    await expect.poll(fire).toBe('released');

    const events = await game.evaluate((all) => all.events.filter(({ finger }) => finger));
    expect(events.map(({ finger, x, y, value }) => [finger!.phase, x, y, value].join())).toEqual([
      'down,50,190,1',
      'move,50,10,1',
      'down,300,50,1',
      'up,300,50,1',
      'up,50,10,0',
    ]);
    expect(new Set(events.map(({ finger }) => finger!.id)).size).toBe(2);
  });

  it('with whileLocked, moves and presses only under the lock', async () => {
    const { page, game } = await openGame();
    const seen = await game.evaluateHandle(({ tickstream, canvas }) => {
      const events: string[] = [];
      tickstream.pointer(canvas, { whileLocked: true }).subscribe(({ control, value }) => {
        if (control.startsWith('Mouse')) events.push(`${control} ${value}`);
      });
      return events;
    });
    const take = () => seen.evaluate((events) => events.splice(0));
    await page.mouse.move(150, 100);
    await page.mouse.click(200, 100);
    expect(await take()).toEqual([]);

    await game.evaluate(({ lock }) => lock.request());
    await page.mouse.move(230, 100);
    await page.mouse.down();
    await page.mouse.up();
    // A headless browser cannot hold the cursor, so its distances under a lock mean nothing.
    const locked = [expect.stringContaining('MouseX'), 'MouseLeft 1', 'MouseLeft 0'];
    expect(await take()).toEqual(expect.arrayContaining(locked));

    await game.evaluate(({ lock }) => lock.exit());
    await expect.poll(() => game.evaluate(({ locks }) => locks.at(-1))).toBe(false);
    await take();
    await page.mouse.click(260, 100);
    expect(await take()).toEqual([]);
  });

  it('locks on request, and tells of it', async () => {
    const { page, game } = await openGame();
    await page.mouse.click(200, 100);
    expect(await game.evaluate(({ lock }) => lock.request())).toBe(true);
    await expect.poll(() => game.evaluate(({ locks }) => locks)).toEqual([false, true]);
    await game.evaluate(({ lock }) => lock.exit());
    await expect.poll(() => game.evaluate(({ locks }) => locks)).toEqual([false, true, false]);
    expect(await game.evaluate(({ lock, canvas }) => (canvas.remove(), lock.request()))).toBe(
      false,
    );
  });
});

describeInBrowser('leaving the page', () => {
  it('releases a gamepad, which is held again on return', async () => {
    const { game, fire, blur, focus } = await openGame();
    await game.evaluate(({ actions, tickstream }) => {
      actions.rebind('fire', tickstream.button(['PadA']));
      navigator.getGamepads = () => [{ index: 0, axes: [], buttons: [{ value: 1 }] } as never];
    });
    expect(await fire()).toBe('held pressed');
    await blur();
    expect([await fire(), await fire()]).toEqual(['released', '']);
    await focus();
    expect(await fire()).toBe('held');
  });

  it('pauses with pauseOnBlur, and leaves a pause menu paused', async () => {
    const { page, game, blur, focus, setHidden } = await openGame();
    const watching = await game.evaluateHandle(({ tickstream, loop }) =>
      tickstream.pauseOnBlur(loop),
    );
    const pausedAfter = (step: Promise<unknown>) =>
      step.then(() => game.evaluate(({ loop }) => loop.paused));
    await page.focus('input');
    expect(await pausedAfter(page.focus('button'))).toBe(false);
    expect([await pausedAfter(blur()), await pausedAfter(focus())]).toEqual([true, false]);
    expect([await pausedAfter(setHidden(true)), await pausedAfter(setHidden(false))]).toEqual([
      true,
      false,
    ]);

    await game.evaluate(({ loop }) => loop.pause());
    expect([await pausedAfter(blur()), await pausedAfter(focus())]).toEqual([true, true]);
    await game.evaluate(({ loop }) => loop.resume());
    expect(await pausedAfter(blur())).toBe(true);
    expect(await pausedAfter(watching.evaluate((each) => each.unsubscribe()))).toBe(false);

    await focus();
    await game.evaluate(
      ({ tickstream, loop }) => void tickstream.pauseOnBlur(loop, { when: 'hidden' }),
    );
    expect([await pausedAfter(blur()), await pausedAfter(setHidden(true))]).toEqual([false, true]);
  });

  it('removes every listener with the timeline', async () => {
    const { game, cdp } = await openGame();
    const count = async () => {
      const expression =
        '[window, document, document.documentElement].flatMap((each) => Object.values(getEventListeners(each)).flat()).length';
      return (await cdp.send('Runtime.evaluate', { expression, includeCommandLineAPI: true }))
        .result.value;
    };
    const before = await count();
    await game.evaluate(({ tickstream, loop, controls }) => {
      tickstream.createActions(loop.timeline('level'), controls);
      tickstream.pauseOnBlur(loop.timeline('level'));
    });
    expect(await count()).toBeGreaterThan(before);
    await game.evaluate(({ loop }) => loop.timeline('level').dispose());
    expect(await count()).toBe(before);
  });
});
