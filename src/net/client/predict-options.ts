import {
  requireKnownOptions,
  requireNonNegative,
  requireObservable,
  requirePositive,
  requireString,
} from '../../internal/validate';
import { type PoseGap, readBufferOptions, readEasing, readGap } from '../smoothing';
import type { PredictOptions } from './predict-types';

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
