import { expect, it } from 'vitest';
import { type Node, readManual } from './markdown';

const isCode = ({ type, lang }: Node) => type === 'code' && /^[tj]s$/.test(lang ?? '');
const namesEntryPoint = ({ type, value = '' }: Node) =>
  (type === 'inlineCode' ? /^tickstream(\/\w+)?$/ : /from 'tickstream(\/\w+)?'/).test(value);

it('a page with code names an entry point by the end of its first snippet', () => {
  const silent = readManual().filter(({ nodes }) => {
    const first = nodes.findIndex(isCode);
    return first >= 0 && !nodes.slice(0, first + 1).some(namesEntryPoint);
  });
  expect(silent.map(({ path }) => path)).toEqual([]);
});
