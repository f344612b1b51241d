import type { TimeNode } from './timeline';

/** The loop, or real time: whichever this time source takes its ticks from. */
export function rootOf(node: TimeNode): TimeNode {
  while (node.parent) node = node.parent;
  return node;
}

/** The real time of this time source's loop. */
export function realTimeOf(node: TimeNode): TimeNode {
  const root: TimeNode & { real?: TimeNode } = rootOf(node);
  return root.real ?? root;
}
