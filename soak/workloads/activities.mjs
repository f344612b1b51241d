// What a game subscribes to. Each takes a timeline, and a name that has never been used before.
import {
  debounceTime,
  delay,
  finalize,
  interval,
  map,
  merge,
  switchMap,
  take,
  takeUntil,
  timer,
} from 'rxjs';
import {
  createCooldown,
  createStateMachine,
  curve,
  damp,
  interpolate,
  onFrame,
  onTick,
  publishTo,
  pulse,
  ramp,
  slowMotion,
  timerAt,
  tween,
  withEvents,
} from 'tickstream';
import { lerp } from 'tickstream/math';

const WEEK = 7 * 24 * 3_600_000;
const TRANSITIONS = { on: ['off'], off: ['on'] };

const times = (time) => time.tick$.pipe(map((tick) => tick.time));
const every = (period, time) => interval(period, time.scheduler).pipe(takeUntil(time.disposed$));

export const subscriptions = [
  ({ time, name }) => merge(time.ticks({ name }), time.ticks({ after: name })),
  ({ time, name }) => time.ticks({ phase: 'physics', before: `absent ${name}` }),
  ({ time, name }) => time.frames({ name, phase: 'late' }),
  ({ time }) => time.rate$,
  ({ time }) => times(time).pipe(interpolate(time, lerp), damp(time, lerp, { halfLife: 100 })),
  ({ time }) => tween(time, { from: 0, to: 1, duration: 700 }),
  ({ time, click$ }) => click$.pipe(onTick(time), onFrame(time, { budget: 1 })),
  ({ time, click$ }) => time.tick$.pipe(withEvents(click$)),
  ({ time, name, bus }) =>
    merge(bus.on(name), every(300, time).pipe(publishTo(bus, name))).pipe(
      takeUntil(time.disposed$),
    ),
  ({ time }) => {
    const reload = createCooldown(time, 250);
    return merge(time.tick$.pipe(reload.gate), reload.progress$);
  },
  ({ time }) => {
    const lamp = createStateMachine(time, { initial: 'on', transitions: TRANSITIONS });
    const flip = () => lamp.go(lamp.value === 'on' ? 'off' : 'on');
    return merge(
      lamp.during('on', () => time.frame$),
      every(400, time).pipe(map(flip)),
    ).pipe(finalize(() => lamp.dispose()));
  },
];

export const timers = [
  ({ time, random }) => every(random.int(5, 500), time),
  ({ time, random }) => timerAt(time, time.time + random.int(0, 3000)),
  ({ time, click$ }) =>
    click$.pipe(
      debounceTime(100, time.scheduler),
      delay(200, time.scheduler),
      takeUntil(time.disposed$),
    ),
  // These never fall due, so only their cancellation can release them.
  ({ time }) => timerAt(time, time.time + WEEK),
  ({ time }) =>
    time.tick$.pipe(
      take(10),
      switchMap(() => timer(WEEK, time.scheduler)),
      takeUntil(time.disposed$),
    ),
];

export const effects = [
  ({ time }) => time.warp(slowMotion({ scale: 0.2, duration: 600 })),
  ({ time }) => time.warp(slowMotion({ scale: 0, duration: 80 })),
  ({ time }) => time.warp(ramp({ to: 1.5, duration: 400 })),
  ({ time }) => time.warp(pulse({ hz: 2, amplitude: 0.5, duration: 1000 })),
  ({ time }) => time.warp(curve((at) => 1 + at / 1000, { duration: 300, end: 'loop' })),
];
