import { beforeAll, describe, expect, it } from 'vitest';
import { brokenLinks } from './links';
import { parsePage, readManual } from './markdown';
import { snippetsOf } from './snippets';
import { typeCheck } from './type-check';

const manual = readManual();

/** A page of mistakes. Each line that must be reported says with what, after a `✗`. */
const mistakes = `
~~~ts
const slow = createLoop({ hz: 10 });
createLoop({ hz: 'fast' }); // ✗ not assignable to type 'number'
world.rewind(); // ✗ does not exist on type 'Timeline'
nobody.subscribe(); // ✗ Cannot find name 'nobody'
~~~

- In a list, with a name from above:

  ~~~js
  slow.start();
  slow.begin(); // ✗ does not exist on type 'Loop'
  const twice = (n) => n * 2; // ✗ implicitly has an 'any' type
  ~~~

~~~ts
import { createLoop } from 'tickstream/math'; // ✗ no exported member 'createLoop'
interpolate; // ✗ Cannot find name 'interpolate'
~~~

~~~ts
// a.ts
export const a = 1;

// b.ts
import { a } from './a';
a.length; // ✗ does not exist on type '1'
~~~

~~~ts
let loose: any; // ✗ any
// @ts-expect-error ✗ @ts-expect-error
loop.rewind();
~~~
`;

describe('snippets', () => {
  let faults: string[];
  const isMistake = (fault: string) => fault.startsWith('mistakes.md:');

  // One run for both tests, since most of its time goes to reading Babylon's types.
  beforeAll(async () => {
    const pages = [...manual, parsePage('mistakes.md', mistakes)];
    faults = await typeCheck(pages.flatMap(snippetsOf));
  }, 180_000);

  it('every snippet in the manual type-checks', () => {
    const advice = 'A name that the prose brings in gets its type in test/docs/context';
    expect(faults.filter((fault) => !isMistake(fault)).join('\n'), advice).toBe('');
  });

  it('a wrong snippet is reported at its line of the page', () => {
    const expected = mistakes.split('\n').flatMap((line, i) => {
      const message = line.split('✗ ')[1];
      return message ? [expect.stringMatching(`^mistakes.md:${i + 1}: .*${message}`)] : [];
    });
    expect(faults.filter(isMistake)).toEqual(expected);
  });
});

describe('links', () => {
  it('every relative link in the manual leads somewhere', () => {
    expect(brokenLinks(manual)).toEqual([]);
  });

  it('a link to a missing file or heading is reported at its line', async () => {
    const lines = [
      '# Before `start`, and after',
      '## Twice',
      '## Twice',
      '[a](#before-start-and-after) [b](a.md#twice-1) [c](../src) [d](https://example.com) `[e](no)`',
      '[f](#twice-2)',
      '![g](no.png)',
      '<img src="nor.png" /> [h][i]',
      '',
      '[i]: no.md#twice',
    ];
    expect(brokenLinks([parsePage('docs/a.md', lines.join('\n'))])).toEqual([
      'docs/a.md:5: #twice-2',
      'docs/a.md:6: no.png',
      'docs/a.md:7: nor.png',
      'docs/a.md:9: no.md#twice',
    ]);
  });
});
