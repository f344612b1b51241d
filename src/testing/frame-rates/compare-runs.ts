import { formatMs } from '../harness';
import { type Difference, findDifference, show } from '../values';
import type { Result, Run } from './record-run';

/** The first difference between two runs. */
export interface Divergence extends Difference {
  readonly tick: number;
  readonly names: readonly [string, string];
}

type NamedResults = Pick<Run<unknown>, 'name' | 'results'>;

export function compareRuns(left: NamedResults, right: NamedResults): Divergence | undefined {
  const names = [left.name, right.name] as const;
  for (let i = 0; i < Math.max(left.results.length, right.results.length); i++) {
    const [a, b] = [left.results[i], right.results[i]];
    const tick = Math.min(a?.tick ?? Infinity, b?.tick ?? Infinity);
    const difference =
      a && b && a.tick === b.tick && a.completes === b.completes
        ? findDifference(a.value, b.value)
        : { path: '', left: showResult(a, tick), right: showResult(b, tick) };
    if (difference) return { ...difference, tick, names };
  }
  return undefined;
}

function showResult(result: Result | undefined, tick: number): string {
  if (result?.tick !== tick) return 'nothing';
  return result.completes ? 'completion' : show(result.value);
}

export function showDivergence(divergence: Divergence, step: number): string {
  const { tick, path, left, right, names } = divergence;
  const when = tick < 0 ? 'on subscription' : `at tick ${tick} (${formatMs((tick + 1) * step)})`;
  const width = Math.max(names[0].length, names[1].length);
  return [
    `results first differ ${when}, in result${path}`,
    '',
    `  ${names[0].padEnd(width)}  ${left}`,
    `  ${names[1].padEnd(width)}  ${right}`,
  ].join('\n');
}
