import type { NetworkProbe } from '../../net/probe';
import { COLOURS, createElement, repaint, setText, STAGE_COLOURS } from '../widgets';
import {
  HISTORY_MS,
  type NetworkFigures,
  NetworkHistory,
  type NetworkSample,
} from './network-history';

/** Samples that are further apart than this are not joined, as when the overlay was hidden. */
const MAX_JOINED_MS = 2000;
/** The room above a graph's highest value, for the label that gives that value. */
const LABEL_HEIGHT_PX = 12;

interface Series {
  readonly figure: keyof NetworkFigures;
  readonly label: string;
  readonly colour: string;
  /** The least value at the graph's top, so that noise does not look like trouble. */
  readonly minScale: number;
  readonly format: (value: number) => string;
}

const milliseconds = (value: number): string => `${value.toFixed(0)} ms`;
const kilobytes = (value: number): string => `${(value / 1000).toFixed(1)} kB/s`;
const perSecond = (value: number): string => `${value.toFixed(0)}/s`;
const ticks = (value: number): string => `${value} ${value === 1 ? 'tick' : 'ticks'}`;

function seriesOf({ driver }: NetworkProbe): Series[] {
  const { input, logic, physics, post, update, late } = STAGE_COLOURS;
  const series = (
    figure: Series['figure'],
    label: string,
    colour: string,
    minScale: number,
    format: Series['format'],
  ): Series => ({ figure, label, colour, minScale, format });
  return [
    series('roundTrip', 'round trip', input, 50, milliseconds),
    driver === 'predict'
      ? series('interpolationDelay', 'interp. delay', logic, 100, milliseconds)
      : series('stalls', 'stalls', logic, 5, perSecond),
    series('bytesReceived', 'received', update, 1000, kilobytes),
    series('bytesSent', 'sent', late, 1000, kilobytes),
    series('corrections', 'corrections', physics, 5, perSecond),
    series('rollbackTicks', 'rollback', post, 8, ticks),
  ];
}

export interface MatchGraphs {
  readonly element: HTMLElement;
  readonly history: NetworkHistory;
  /** Takes a sample, and shows its figures as text. */
  refresh(): void;
  draw(): void;
}

/** The graphs that apply to one match's driver. */
export function matchGraphs(probe: NetworkProbe): MatchGraphs {
  const history = new NetworkHistory(probe);
  const graphs = seriesOf(probe).map((series) => {
    const figure = createElement('b');
    const canvas = createElement('canvas', { role: 'img' });
    const label = createElement('span', { class: 'name dim' }, series.label);
    const caption = createElement('div', { class: 'row' }, label, figure);
    const element = createElement('div', { role: 'group' }, caption, canvas);
    element.ariaLabel = series.label;
    return { series, figure, canvas, element };
  });
  const title = createElement('p', { class: 'dim' });

  return {
    element: createElement(
      'div',
      {},
      title,
      createElement('div', { class: 'network-graphs' }, ...graphs.map(({ element }) => element)),
    ),
    history,
    refresh(): void {
      const sample = history.sample(performance.now());
      const { size } = probe.connections;
      const connections = `${size || 'no'} ${size === 1 ? 'connection' : 'connections'}`;
      setText(title, `${probe.driver} · ${connections} · last ${HISTORY_MS / 1000} s`);
      for (const { series, figure, canvas } of graphs) {
        const value = sample[series.figure];
        setText(figure, value === undefined ? '–' : series.format(value));
        const peak = series.format(peakOf(history.samples, series));
        canvas.ariaLabel = `Graph of ${series.label}, at most ${peak}`;
      }
    },
    draw(): void {
      for (const { series, canvas } of graphs) drawSeries(canvas, history.samples, series);
    },
  };
}

function peakOf(samples: readonly NetworkSample[], { figure }: Series): number {
  return Math.max(0, ...samples.map((sample) => sample[figure] ?? 0));
}

/** Draws a series as a filled step line, with the present on the right. */
function drawSeries(
  canvas: HTMLCanvasElement,
  samples: readonly NetworkSample[],
  series: Series,
): void {
  repaint(canvas, (context, width, height) => {
    const peak = peakOf(samples, series);
    const unit = (height - LABEL_HEIGHT_PX - 1) / Math.max(peak, series.minScale);
    const now = samples.at(-1)?.time ?? 0;
    const xOf = ({ time }: NetworkSample): number =>
      Math.round(width * (1 - (now - time) / HISTORY_MS));
    context.fillStyle = series.colour;
    samples.forEach((sample, i) => {
      const [before, value] = [samples[i - 1], sample[series.figure]];
      if (!before || value === undefined || sample.time - before.time > MAX_JOINED_MS) return;
      const [left, top] = [xOf(before), Math.round(height - 1 - value * unit)];
      context.globalAlpha = 0.3;
      context.fillRect(left, top, xOf(sample) - left, height - top);
      context.globalAlpha = 1;
      context.fillRect(left, top, xOf(sample) - left, 1);
    });
    context.fillStyle = COLOURS.text;
    context.globalAlpha = 0.6;
    context.fillText(`max ${series.format(peak)}`, 3, LABEL_HEIGHT_PX - 2);
    context.globalAlpha = 1;
  });
}
