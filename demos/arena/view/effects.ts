import { lerpVec3, type Vec3 } from 'tickstream/math';
import { xyz } from './boxes';
import type { Brush } from './brush';
import type { Effect } from './moments';
import { TEAMS } from './palette';

/** Tracers, flashes and sparks. Each is a function of its event and its progress alone. */
export function paintEffect(brush: Brush, { event, progress }: Effect): void {
  const { color } = TEAMS[event.seat]!;
  const left = 1 - progress;
  const flash = (at: Vec3, width: number, tint: string = color): void =>
    brush.light(at, xyz(width, 1, width), tint, left ** 2);

  /** Golden-ratio steps scatter the sparks evenly, without storing any of them. */
  const burst = (at: Vec3, count: number, reach: number, size: number): void => {
    for (let i = 0; i < count; i++) {
      const angle = i * 0.618 * 2 * Math.PI + at.x;
      const out = reach * (1 - left ** 3) * (0.35 + ((i * 0.377) % 0.65));
      const y = at.y * left + reach * 2 * left * (1 - left) * ((i * 0.71) % 1);
      const place = xyz(at.x + out * Math.cos(angle), y, at.z + out * Math.sin(angle));
      const side = size * Math.sqrt(left);
      brush.box(place, xyz(side, side, side), i % 3 ? color : '#ffffff', angle);
    }
  };

  switch (event.type) {
    case 'shot': {
      const { from, to } = event;
      const length = Math.hypot(to.x - from.x, to.z - from.z);
      const angle = Math.atan2(to.z - from.z, to.x - from.x);
      const middle = lerpVec3(from, to, 0.5);
      brush.box(
        middle,
        xyz(length, 0.12 * left, 0.12 * left),
        left > 0.85 ? '#ffffff' : color,
        angle,
      );
      brush.light(middle, xyz(1.3 * length, 1, 1.3), color, 0.6 * left, angle);
      flash(lerpVec3(from, to, length > 1 ? 1 / length : 1), 2.5);
      flash(to, 2);
      return burst(to, 4, 0.7, 0.14);
    }
    case 'hit':
      flash(event.at, 4, '#ffffff');
      return burst(event.at, 8, 1.6, 0.2);
    case 'death':
      flash(event.at, 10);
      return burst(event.at, 26, 3.6, 0.4);
    case 'spawn':
      flash(event.at, 7);
      return brush.box({ ...event.at, y: 4 }, xyz(0.8 * left ** 2, 8, 0.8 * left ** 2), color);
  }
}
