// Random programs: trees of the parts in parts.ts, with the inputs to play them on.
import { createRandom } from 'tickstream/math';
import { PARTS } from './parts';

export interface Node {
  readonly part: string;
  /** Names the node in the log, and seeds its options. */
  readonly id: number;
  readonly children: readonly Node[];
}

export interface Program {
  readonly seed: number;
  readonly hz: number;
  /** The sources of the common `hold` and `share`, two pipelines of `rules`, and one of `seatRules`. */
  readonly roots: readonly Node[];
  /** By tick and seat. Undefined for an empty seat. */
  readonly inputs: readonly (readonly (number | undefined)[])[];
}

const TICKS = 20;

export function generate(seed: number): Program {
  const random = createRandom(seed);
  const below = (limit: number) => Math.floor(random.float() * limit);
  // Each program draws on a few of the parts, so that those meet each other often.
  const names = PARTS.map((parts) => {
    const all = Object.keys(parts);
    return Array.from({ length: 3 + below(all.length / 2) }, () => all[below(all.length)]!);
  });
  names[0]!.push('onFirst', 'machine', 'interval', 'input');
  names[1]!.push('feedback');

  const grow = (depth: number): Node => {
    const arity = depth ? [0, 1, 1, 1, 1, 1, 2, 2, 2, 2][below(10)]! : 0;
    const node = {
      part: names[arity]![below(names[arity]!.length)]!,
      id: below(1_000_000),
      children: Array.from({ length: arity }, () => grow(depth - 1)),
    };
    // A `tap` logs what happens in the middle of a pipeline.
    return below(4) ? node : { part: 'tap', id: below(1_000_000), children: [node] };
  };
  const isSeated = [true, false];
  const inputs = Array.from({ length: TICKS }, () =>
    [0, 1].map((seat) => {
      if (!below(9)) isSeated[seat] = !isSeated[seat];
      return isSeated[seat] ? below(4) : undefined;
    }),
  );
  return {
    seed,
    hz: [50, 60][below(2)]!,
    roots: [below(2), below(3), 2 + below(3), below(3), below(4)].map(grow),
    inputs,
  };
}

/**
 * A program in which a part's output comes back to its input while it is still emitting, beside a
 * `rate$` that effects keep changing. Programs from `generate` seldom have either.
 */
export function generateCycle(seed: number): Program {
  let id = seed * 7919;
  const node = (part: string, ...children: Node[]): Node => ({
    part,
    id: (id += 104_729),
    children,
  });
  const parts = PARTS.flatMap((named, arity) =>
    Object.keys(named).map((part) => ({ part, arity })),
  );
  const operators = parts.filter(({ arity }) => arity);
  const { part, arity } = operators[seed % operators.length]!;
  const source = node('merge', node('onFirst'), node('interval'));
  const other = node('publishAtEnd', node('startWith', node('periodicTimer')));
  const cycle = node('feedback', node('tap', node(part, ...[source, other].slice(0, arity))));
  const rates = node('subscribe', node('rate'), node('switchMap', node('input'), node('warp')));
  const never = node('NEVER');
  return { ...generate(seed), roots: [never, never, cycle, rates, never] };
}

/** Makes a failing program as small as it can be while it still fails. */
export function shrink(program: Program, fails: (program: Program) => boolean): Program {
  for (const roots of simplerLists(program.roots)) {
    if (fails({ ...program, roots })) return shrink({ ...program, roots }, fails);
  }
  return program;
}

function* simplerLists(nodes: readonly Node[]): Generator<Node[]> {
  for (const [at, node] of nodes.entries()) {
    for (const simpler of simplerNodes(node))
      yield nodes.map((old, i) => (i === at ? simpler : old));
  }
}

function* simplerNodes(node: Node): Generator<Node> {
  if (node.part !== 'NEVER') yield { part: 'NEVER', id: 0, children: [] };
  yield* node.children;
  for (const children of simplerLists(node.children)) yield { ...node, children };
}

export function formatNode({ part, id, children }: Node): string {
  if (part === 'NEVER') return part;
  return `${part}#${id}${children.length ? `(${children.map(formatNode).join(', ')})` : ''}`;
}
