import { expect, it } from 'vitest';
import {
  CONDITION_FIELDS,
  describeLink,
  parseCondition,
} from '../../../src/devtools/network/condition-fields';
import { NORMAL_LINK } from '../../../src/devtools/network/link-conditioner';

const parse = (name: string, text: string) =>
  parseCondition(
    CONDITION_FIELDS.find((field) => field.name === name)!,
    text,
  );

it.each([
  ['latency', ' 80 ', 80],
  ['loss', '2,5', 0.025],
  ['loss', '100', 1],
  ['bandwidth', '1.5', 1500],
  ['bandwidth', '', Infinity],
  ['jitter', ' ', 0],
])('reads the %s "%s"', (name, text, value) => {
  expect(parse(name, text)).toEqual({ value });
});

it.each([
  ['latency', '-1', '0 to 2000'],
  ['latency', 'Infinity', '0 to 2000'],
  ['loss', 'some', '0 to 100'],
  ['bandwidth', '0', '0.1 to 100000'],
])('refuses the %s "%s"', (name, text, range) => {
  const error = `${name} must be a number from ${range}, got "${text}"`;
  expect(parse(name, text)).toEqual({ error });
});

it('names the conditions that are not normal', () => {
  expect(describeLink(NORMAL_LINK)).toBeUndefined();
  expect(describeLink({ latency: 80, jitter: 0, loss: 0.07, bandwidth: 1500 })).toBe(
    'Link worsened: latency 80 ms, loss 7%, bandwidth 1.5 kB/s',
  );
});
