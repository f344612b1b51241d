import { filter, interval, map, NEVER, of, scan, take, tap } from 'rxjs';
import { axis, button, createActions, type Loop, onFrame, onTick, withActions } from 'tickstream';
import { inputScript, marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

describe('marbles', () => {
  it('lines up input, ticks and frames when a frame has no tick or several', () => {
    marbles(
      `
      frames        f-f---------f---f
      ticks         ----t---t---t---t
      source click  -a---bc------d---
      output raw    -a---bc------d---
      output ticks  ----a---b-------d
                            c
      output drawn  ------------a---d // all in the frame that ran their ticks
                                b
                                c
      output count  0-1---------2---3
      `,
      ({ loop, source, inTicks, output }) => {
        output('raw', source('click'), ({ value }) => value);
        output('ticks', source('click').pipe(onTick(loop)), ({ value }) => value);
        output('drawn', inTicks('click').pipe(onFrame(loop)));
        output('count', loop.frame$, ({ index }) => index);
      },
    );
  });

  it('stamps input with its column, and sends it before the frame that covers it', () => {
    const log: unknown[] = [];
    marbles(
      `
      frames       f---f
      source poke  -a--b
      output none  -----
      `,
      ({ loop, source, output }) => {
        source('poke').subscribe((event) => log.push(event));
        loop.frame$.subscribe(({ timestamp }) => log.push(timestamp));
        output('none', NEVER);
      },
      { column: 5 },
    );
    expect(log).toEqual([0, { value: 'a', timeStamp: 5 }, { value: 'b', timeStamp: 20 }, 20]);
  });

  it('drives actions from key rows and a script', () => {
    marbles(
      `
      frames        f-f---------f---f
      ticks         ----t---t---t---t
      key Space     -v====^--x-------
      output shots  ----1-------2----
      output held   ----y---n---n---n
      output turn   ----0---h---h---h
      `,
      ({ loop, input$, output }) => {
        const controls = { fire: button(['Space']), turn: axis(['Dial'], { deadZone: 0 }) };
        const actions = createActions(loop, controls, { input: input$ });
        const state$ = loop.tick$.pipe(
          withActions(actions),
          map(([, state]) => state),
        );
        const shot$ = state$.pipe(
          filter(({ fire }) => fire.pressed),
          scan((count) => count + 1, 0),
        );
        output('shots', shot$);
        output('held', state$, ({ fire }) => (fire.held ? 'y' : 'n'));
        output('turn', state$.pipe(map(({ turn }) => turn)), { h: 0.5 });
      },
      { input: inputScript().set('Dial', { value: 0.5, at: 20 }) },
    );
  });

  it.each(['fffffffffffffffff', 'f---------------f', 'f--f----f-f--f--f'])(
    'slows and pauses a timeline in the same columns with frames %s',
    (frames) => {
      marbles(
        `
        frames        ${frames}
        ticks         --t-t-t-t-t-t-t-t
        scale world   ---h--------1----
        pause world   -------====------
        ticks world   --t-t-t-----t-t-t
        output delta  --2-1-1-----2-2-2
        output timer  ------0-------1--
        output rate   1--h---0---h1----
        `,
        ({ loop, output }) => {
          const world = loop.timeline('world');
          output('delta', world.tick$, ({ delta }) => delta / 10);
          output('timer', interval(40, world.scheduler));
          output('rate', world.rate$, { h: 0.5 });
        },
        { step: 20 },
      );
    },
  );

  it('slows and pauses the loop itself, while real time goes on', () => {
    marbles(
      `
      ticks            --t---t------t
      scale loop       ---h----------
      pause loop       -------===----
      ticks real/menu  tttttttttttttt
      output index     --0---1------2
      `,
      ({ loop, output }) => {
        loop.real.timeline('menu');
        output('index', loop.tick$, ({ index }) => index);
      },
    );
  });

  it('stacks ticks that share a column', () => {
    marbles(
      `
      ticks         -tt
                     tt
      output index  -02
                     13
      `,
      ({ loop, output }) => output('index', loop.tick$, ({ index }) => index),
      { step: 10, column: 20 },
    );
  });

  it('takes tables, completion and errors', () => {
    const cause = new RangeError('gone');
    marbles(
      `
      ticks          --t-t-t
      source hit     -a-ab|-
      source link    ---#---
      output health  --9-8-|
                         3
      output link    ---#---
      output first   s------
                     |
      `,
      ({ inTicks, source, output }) => {
        const hit$ = inTicks('hit', { a: { damage: 1 }, b: { damage: 5 } });
        output('health', hit$.pipe(scan((health, { damage }) => health - damage, 10)));
        output<unknown>('link', source('link', { '#': cause }), { '#': new RangeError('gone') });
        output('first', of({ at: [NaN] }), { s: { at: [NaN] } });
      },
    );
  });

  it('sees a value as it was when it was emitted', () => {
    marbles('output state  -ab', ({ loop, output }) => {
      const state = { x: 0 };
      const state$ = loop.tick$.pipe(map(() => (state.x++, state)));
      output('state', state$, { a: { x: 1 }, b: { x: 2 } });
    });
  });

  it.each([
    ['passes', '-0|'],
    ['fails', '---'],
  ])('disposes of what it started when the test %s', (_, row) => {
    const ended: string[] = [];
    let kept!: Loop;
    try {
      marbles(`source in   ---\noutput out  ${row}`, ({ loop, input$, source, output }) => {
        kept = loop;
        loop.disposed$.subscribe(() => ended.push('loop'));
        input$.subscribe({ complete: () => ended.push('input') });
        source('in').subscribe({ complete: () => ended.push('source') });
        const out$ = interval(10, loop.scheduler).pipe(
          take(2),
          filter((count) => count === 0),
          tap({ finalize: () => ended.push('output') }),
        );
        output('out', out$);
      });
    } catch {
      ended.push('failed');
    }
    const failed = row === '---' ? ['failed'] : [];
    expect(ended).toEqual(['output', 'loop', 'source', 'input', ...failed]);
    kept.advance();
    expect(kept.time).toBe(2 * kept.step);
  });
});
