import {
  fail,
  requireNonNegative,
  requireObject,
  requireObservable,
} from '../../internal/validate/check';
import { requirePositive, requireString } from '../../internal/validate/check';
import { requireKnownOptions } from '../../internal/validate/known-options';
import type { PoseGap, PredictOptions } from './predict-types';
import { readBufferOptions } from '../smoothing/snapshot-buffer';

export interface PredictSettings extends Required<
  Omit<PredictOptions, 'token' | 'spareTicks' | 'delay'>
> {
  token: string | null | undefined;
  spareTicks: number | undefined;
  delay: number | undefined;
  hz: number;
  snap: PoseGap;
  tolerance: PoseGap;
}

const CALL = 'predict';
const OPTIONS = [
  'loop',
  'server',
  'token',
  'timeout',
  'spareTicks',
  'delay',
  'maxExtrapolation',
  'halfLife',
  'snap',
  'tolerance',
] as const;

/** Checks the options, and fills in the defaults. */
export function readPredictOptions(options: PredictOptions, hz: number): PredictSettings {
  requireKnownOptions(CALL, options, OPTIONS);
  const { loop, server, token, timeout = 5000, spareTicks } = options;
  const buffer = readBufferOptions(CALL, { ...options, hz });
  requireObservable(CALL, 'server', server);
  if (token != null) requireString(CALL, 'token', token);
  requirePositive(CALL, 'timeout', timeout);
  if (spareTicks !== undefined) requireNonNegative(CALL, 'spareTicks', spareTicks);
  const { halfLife, snap } = readEasing(CALL, options);
  const tolerance = readGap(CALL, 'tolerance', options.tolerance, {
    distance: 0.1,
    angle: Math.PI / 36,
  });
  return { loop, server, token, timeout, spareTicks, halfLife, ...buffer, snap, tolerance };
}

/** Checks the options that say how corrections are eased, and fills in the defaults. */
export function readEasing(
  call: string,
  { halfLife = 60, snap }: Pick<PredictOptions, 'halfLife' | 'snap'>,
): Pick<PredictSettings, 'halfLife' | 'snap'> {
  requireNonNegative(call, 'halfLife', halfLife);
  return { halfLife, snap: readGap(call, 'snap', snap, { distance: 3, angle: Math.PI / 2 }) };
}

function readGap(
  call: string,
  name: string,
  given: Partial<PoseGap> = {},
  usual: PoseGap,
): PoseGap {
  requireObject(call, name, given);
  requireKnownOptions(`${call}: ${name}`, given, ['distance', 'angle']);
  const read = (part: keyof PoseGap): number => {
    const value = given[part] ?? usual[part];
    return typeof value === 'number' && value >= 0
      ? value
      : fail(call, `${name}.${part}`, 'a number from 0 up', value);
  };
  return { distance: read('distance'), angle: read('angle') };
}
