import EventEmitter from 'eventemitter3';
import { Subject } from 'rxjs';
import { createBus } from 'tickstream';
import { growth } from '../harness/growth.mjs';
import { race } from '../harness/race.mjs';
import { distinct } from '../workloads/distinct.mjs';
import { randomIntegers } from '../workloads/random.mjs';

const TYPES = 50;
const LISTENERS = 10;
const EVENTS = 100_000;
const SUBSCRIBERS = 50_000;

/** Events of random types, and for each type listeners that fold them, in order, into its hash. */
function createTraffic(listenersPerType) {
  const types = Array.from({ length: TYPES }, (_, index) => `type${index}`);
  const hashes = new Int32Array(TYPES);
  const listeners = types.flatMap((type, index) =>
    Array.from({ length: listenersPerType }, (_, salt) => ({
      type,
      listener: distinct(
        `(event) => { hashes[${index}] = Math.imul(hashes[${index}], 31) + event.amount + ${salt}; }`,
        { hashes },
      ),
    })),
  );
  const events = randomIntegers(EVENTS, TYPES).map((index, amount) => ({
    type: types[index],
    amount,
  }));
  return { listeners, events, hashes };
}

function busTraffic(listenersPerType) {
  const { listeners, events, hashes } = createTraffic(listenersPerType);
  const bus = createBus();
  for (const { type, listener } of listeners) bus.on(type).subscribe(listener);
  return () => {
    hashes.fill(0);
    for (const event of events) bus.publish(event.type, event);
    return hashes.slice();
  };
}

function emitterTraffic(listenersPerType) {
  const { listeners, events, hashes } = createTraffic(listenersPerType);
  const emitter = new EventEmitter();
  for (const { type, listener } of listeners) emitter.on(type, listener);
  return () => {
    hashes.fill(0);
    for (const event of events) emitter.emit(event.type, event);
    return hashes.slice();
  };
}

/** Subscribes, then unsubscribes oldest first. An event after each half counts who is listening. */
function churn(source, publish, count) {
  let heard = 0;
  const listener = () => heard++;
  const subscriptions = [];
  for (let i = 0; i < count; i++) subscriptions.push(source.subscribe(listener));
  publish();
  for (const subscription of subscriptions) subscription.unsubscribe();
  publish();
  return heard;
}

const busChurn = (count) => () => {
  const bus = createBus();
  return churn(bus.on('hit'), () => bus.publish('hit'), count);
};

const subjectChurn = (count) => () => {
  const subject = new Subject();
  return churn(subject, () => subject.next(), count);
};

/** @type {import('../harness/suites.mjs').Benchmark[]} */
export default [
  {
    id: 'bus.overEventemitter3',
    target: { atMost: 1.4 },
    async measure() {
      const costs = await race(
        { tickstream: busTraffic(LISTENERS), eventemitter3: emitterTraffic(LISTENERS) },
        { rounds: 41, operations: EVENTS },
      );
      return { figure: costs.tickstream / costs.eventemitter3, costs, unit: 'ns an event' };
    },
  },
  {
    id: 'bus.churnVsSubject',
    target: { atLeast: 20 },
    async measure() {
      const costs = await race(
        { tickstream: busChurn(SUBSCRIBERS), Subject: subjectChurn(SUBSCRIBERS) },
        { rounds: 5, operations: SUBSCRIBERS },
      );
      return { figure: costs.Subject / costs.tickstream, costs, unit: 'ns a subscriber' };
    },
  },
  growth({
    id: 'bus.publishGrowth',
    size: LISTENERS,
    items: 'listeners a type',
    unit: 'ns a delivery',
    repeats: EVENTS,
    ours: busTraffic,
    expected: (count) => emitterTraffic(count)(),
  }),
  growth({
    id: 'bus.churnGrowth',
    size: SUBSCRIBERS,
    items: 'subscribers',
    unit: 'ns a subscriber',
    ours: busChurn,
    expected: (count) => count,
  }),
];
