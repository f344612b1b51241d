// The other orders in which a tick's slots could have run. Each is what the loop itself would make
// of the same slots, had they been subscribed in another order, so each keeps all that is declared.
import { byOrder, type ResolvedSlot, runningOrder, type Sortable } from '../../loop/schedule';
import { createRandom } from '../../math/random';
import { isBuiltIn, type LiveSlot, type SlotLog } from './slot-log';

/** A tick's slots, each as its position in the order that the loop gave them. */
export type Order = readonly number[];

/** A stand-in for a slot, which can be given another turn to subscribe. */
interface Node extends Sortable<Node> {
  readonly position: number;
  readonly generation: number;
  sequence: number;
}

/** Gives each slot its turn to subscribe. Lower is earlier. */
type Turns = (node: Node) => number;

const SHUFFLES = 4;

const reversed: Turns = ({ position }) => -position;
const reversedGenerations =
  (parity: number): Turns =>
  ({ position, generation }) =>
    generation % 2 === parity ? -position : position;

/**
 * The trials that every game gets. Reversing swaps most pairs. But two slots that are subscribed by
 * two swapped slots are reversed twice, so every other generation is also reversed alone. Shuffles
 * find the effects that cancel each other in a reversal.
 */
const TRIALS: readonly { name: string; turns(seed: number, count: number): Turns }[] = [
  { name: 'reversed', turns: () => reversed },
  { name: 'odd generations reversed', turns: () => reversedGenerations(1) },
  { name: 'even generations reversed', turns: () => reversedGenerations(0) },
  ...Array.from({ length: SHUFFLES }, (_, shuffle) => ({
    name: `shuffle ${shuffle + 1}`,
    turns(seed: number, count: number): Turns {
      const random = createRandom((seed * SHUFFLES + shuffle) >>> 0);
      const turns = Array.from({ length: count }, () => random.int(0, 2 ** 30));
      return ({ position }) => turns[position]!;
    },
  })),
];

export function nameOfTrial(trial: number): string {
  return TRIALS[trial]?.name ?? `prerequisite ${trial - TRIALS.length + 1} delayed`;
}

/** The orders to try for one list of slots. They depend only on the list and the seed. */
export class Orders {
  readonly given: Order;
  readonly #nodes: readonly Node[];
  readonly #seed: number;
  readonly #known: Order[] = [];

  constructor(slots: readonly LiveSlot[], log: SlotLog, seed: number) {
    this.#nodes = toNodes(slots, log);
    this.#seed = seed;
    this.given = slots.map((_, position) => position);
  }

  /** One trial's order. A trial that this list does not need leaves it as it is. */
  of(trial: number): Order {
    return (this.#known[trial] ??= TRIALS[trial]
      ? this.#sort(TRIALS[trial].turns(this.#seed, this.given.length))
      : (this.all()[trial] ?? this.given));
  }

  /**
   * Every trial's order. Between them, they swap each pair of slots that has no declared order. A
   * prerequisite is pulled forward, and so may stay ahead of an unrelated slot in all the usual
   * trials. Such a prerequisite gets a trial of its own, in which it subscribes last.
   */
  all(): Order[] {
    const orders = TRIALS.map((_, trial) => this.of(trial));
    const ranks = [this.given, ...orders].map(ranksOf);
    for (const kind of this.#kindsOfPrerequisite()) {
      const late = this.#withDependants(kind);
      const order = this.#sort((node) => (late.has(node) ? node.position : -node.position - 1));
      const rank = ranksOf(order);
      const swapsNewPair = ({ position: a }: Node): boolean =>
        this.given.some((b) => rank[b]! < rank[a]! && ranks.every((old) => old[a]! < old[b]!));
      if (!swapsNewPair(kind[0]!) && !swapsNewPair(kind.at(-1)!)) continue;
      orders.push(order);
      ranks.push(rank);
    }
    return orders;
  }

  #sort(turns: Turns): Order {
    for (const node of this.#nodes) node.sequence = turns(node);
    return runningOrder([...this.#nodes].sort(byOrder)).map(({ position }) => position);
  }

  /** The slots that others must run after, grouped by their declaration. */
  #kindsOfPrerequisite(): Node[][] {
    const groups = new Set(this.#nodes.flatMap(({ prerequisites }) => prerequisites));
    const needed = new Set([...groups].flatMap((group) => [...group]));
    const kinds = new Map<string, Node[]>();
    for (const node of this.#nodes.filter((each) => needed.has(each))) {
      const key = JSON.stringify(node.place);
      if (!kinds.has(key)) kinds.set(key, []);
      kinds.get(key)!.push(node);
    }
    return [...kinds.values()];
  }

  #withDependants(nodes: readonly Node[]): Set<Node> {
    const found = new Set(nodes);
    const isReached = new Map<Set<Node>, boolean>();
    // In running order, a group is settled before the first slot that needs it.
    for (const node of this.#nodes) {
      for (const group of node.prerequisites) {
        if (!isReached.has(group))
          isReached.set(
            group,
            [...group].some((each) => found.has(each)),
          );
        if (isReached.get(group)) found.add(node);
      }
    }
    return found;
  }
}

function toNodes(slots: readonly LiveSlot[], log: SlotLog): Node[] {
  const nodes = new Map<LiveSlot, Node>();
  const groups = new Map<Set<LiveSlot>, Set<Node>>();
  const copy = (group: Set<LiveSlot>): Set<Node> => {
    if (!groups.has(group)) groups.set(group, new Set([...group].map((slot) => nodes.get(slot)!)));
    return groups.get(group)!;
  };
  const lastInQueue = new Map<string | undefined, Node>();
  for (const [position, slot] of slots.entries()) {
    const { place } = slot;
    const queue = queueOf(place);
    const ahead = lastInQueue.get(queue);
    const prerequisites = [...slot.prerequisites.map(copy), ...(ahead ? [new Set([ahead])] : [])];
    const { generation } = log.get(slot);
    const node = { place, position, generation, prerequisites, sequence: 0, placed: false };
    nodes.set(slot, node);
    if (queue) lastInQueue.set(queue, node);
  }
  return [...nodes.values()];
}

/**
 * Slots of one queue keep their order. The built-in slots are one, and `afterTicks` promises to
 * deliver in the order of the requests.
 */
function queueOf(place: ResolvedSlot): string | undefined {
  if (isBuiltIn(place)) return `${place.phase} ${place.order}`;
  return place.call === 'afterTicks' ? JSON.stringify(place) : undefined;
}

function ranksOf(order: Order): number[] {
  const ranks = order.map(() => 0);
  for (const [rank, position] of order.entries()) ranks[position] = rank;
  return ranks;
}

/**
 * An order on the way from the given order to `target`. Each step of the way swaps at most one pair
 * of neighbours, and only a pair that `target` has swapped. The way has length² steps.
 */
export function orderOnTheWay(target: Order, step: number): Order {
  const settled = Math.floor(step / target.length);
  const moving = target[settled];
  if (moving === undefined) return target;
  const rest = target.slice(settled).sort((a, b) => a - b);
  const from = rest.indexOf(moving);
  rest.splice(from, 1);
  rest.splice(Math.max(0, from - (step % target.length)), 0, moving);
  return [...target.slice(0, settled), ...rest];
}
