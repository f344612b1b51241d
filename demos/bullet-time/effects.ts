import type { Observable } from 'rxjs';
import { curve, pulse, ramp, slowMotion } from 'tickstream';
import { easeOut } from 'tickstream/math';

export const BULLET_TIME = { scale: 0.12, duration: 4000, ease: 400 };

// An effect is a value, which any timeline can be warped by, any number of times.
export const effects = {
  'slow-motion': slowMotion({ scale: 0.2, duration: 3000, ease: 700 }),
  'hit-stop': slowMotion({ scale: 0, duration: 500 }),
  ramp: ramp({ from: 1, to: 0.1, duration: 1500, easing: easeOut }), // Holds until it is cleared.
  pulse: pulse({ hz: 0.7, amplitude: 0.9 }),
  curve: curve(
    [
      { time: 0, scale: 1 },
      { time: 600, scale: 0 },
      { time: 1400, scale: 0 },
      { time: 1700, scale: 2 },
      { time: 2800, scale: 1 },
    ],
    { end: 'loop' },
  ),
};

export type TimelineName = 'world' | 'player' | 'enemies' | 'projectiles' | 'environment' | 'ui';
export type EffectName = keyof typeof effects;

/** What the player asks for on the panel. It is plain data, so that a recording can keep it. */
export interface Panel {
  /** Each press of an effect's button, with the name of the timeline that was chosen for it. */
  readonly effect$: Observable<{ target: TimelineName; effect: EffectName }>;
  readonly clear$: Observable<null>;
  readonly stopOnHit$: Observable<boolean>;
}
