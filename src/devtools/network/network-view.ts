import { Subscription } from 'rxjs';
import type { Loop } from '../../loop/core';
import type { NetworkProbe } from '../../net/probe';
import { createElement, section } from '../widgets';
import { describeLink } from './condition-fields';
import { linkConditionerOf } from './link-conditioner';
import { linkControls } from './link-controls';
import { type MatchGraphs, matchGraphs } from './match-graphs';
import { openProbes } from './open-probes';

export interface NetworkView {
  /** The view, which is hidden while the loop has no online match. */
  readonly element: HTMLElement;
  /** The view's CSS, for the overlay's shadow root. */
  readonly styles: string;
  /** Says how the link is worsened, if it is. Only the view's controls and `reset` change that. */
  readonly notice: string | undefined;
  /** Follows the loop's matches until unsubscribed. A worsened link stays worsened after that. */
  open(): Subscription;
  /** Samples the matches, and updates the text. */
  refresh(): void;
  draw(): void;
  /** Makes the link normal again. */
  reset(): void;
  dispose(): void;
}

const STYLES = `
  .network-graphs { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 2px 10px; }
  .network-graphs b { flex: none; }
  .network-graphs canvas { height: 36px; background: #151b2b; }
  .network-controls { margin-top: 6px; }
  .network-fields { display: flex; gap: 6px; margin-top: 2px; font-size: 10px; }
  .network-fields > div { flex: auto; }
  .network-fields label { display: grid; white-space: nowrap; }
  .network-fields input { width: 0; min-width: 100%; }
  .network-fields input:not(:placeholder-shown, [aria-invalid='true']) { border-color: #ffc266; }
  @media not (pointer: coarse) { .network-fields input { font-size: 11px; } }
`;

/** Shows the network of a loop's `predict` and `rollback` matches, and lets the user worsen it. */
export function networkView(loop: Loop): NetworkView {
  const conditioner = linkConditionerOf(loop);
  const controls = linkControls(conditioner);
  const list = createElement('div');
  const element = section('Network', list, controls.element);
  element.hidden = true;
  /** A match keeps its graphs while the view is closed, and takes them along when it ends. */
  const graphsByProbe = new WeakMap<NetworkProbe, MatchGraphs>();
  const shown = new Map<NetworkProbe, { graphs: MatchGraphs; watch: Subscription }>();
  let showing = Subscription.EMPTY;
  let needsDrawing = false;

  function show(probes: readonly NetworkProbe[]): void {
    for (const [probe, { graphs, watch }] of shown) {
      if (probes.includes(probe)) continue;
      shown.delete(probe);
      watch.unsubscribe();
      graphs.element.remove();
    }
    for (const probe of probes.filter((each) => !shown.has(each))) {
      const graphs = graphsByProbe.get(probe) ?? matchGraphs(probe);
      graphsByProbe.set(probe, graphs);
      shown.set(probe, { graphs, watch: graphs.history.watch() });
      list.append(graphs.element);
      graphs.refresh();
    }
    needsDrawing = true;
    element.hidden = !shown.size;
  }

  return {
    element,
    styles: STYLES,
    get notice() {
      return describeLink(conditioner.conditions);
    },
    open(): Subscription {
      showing.unsubscribe();
      showing = openProbes(loop).subscribe(show);
      showing.add(() => show([]));
      return showing;
    },
    refresh(): void {
      for (const { graphs } of shown.values()) graphs.refresh();
      controls.refresh();
      needsDrawing = true;
    },
    draw(): void {
      // The graphs change only with a sample, so most frames have nothing to draw.
      if (needsDrawing) for (const { graphs } of shown.values()) graphs.draw();
      needsDrawing = false;
    },
    reset: () => controls.reset(),
    dispose(): void {
      showing.unsubscribe();
      controls.reset();
      element.remove();
    },
  };
}
