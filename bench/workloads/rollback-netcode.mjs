import { createLocalTransportGroup, createSession } from 'rollback-netcode';
import { createBirds, digest, FIELDS, moveColumns, moveObjects, steerAt } from './flock.mjs';
import { millisecondsOf, STEP } from './rollback.mjs';

const BIRD_BYTES = 4 * FIELDS.length;

/** The flock as that library's guide has it: objects, written to bytes through a `DataView`. */
export class SerializedObjects {
  tick = 0;

  constructor(count) {
    this.birds = createBirds(count);
  }

  serialize() {
    const view = new DataView(new ArrayBuffer(4 + this.birds.length * BIRD_BYTES));
    view.setUint32(0, this.tick, true);
    let at = 4;
    for (const { x, y, vx, vy, bounces } of this.birds) {
      view.setInt32(at, x, true);
      view.setInt32(at + 4, y, true);
      view.setInt32(at + 8, vx, true);
      view.setInt32(at + 12, vy, true);
      view.setInt32(at + 16, bounces, true);
      at += BIRD_BYTES;
    }
    return new Uint8Array(view.buffer);
  }

  deserialize({ buffer, byteOffset, length }) {
    const view = new DataView(buffer, byteOffset, length);
    this.tick = view.getUint32(0, true);
    let at = 4;
    for (const bird of this.birds) {
      bird.x = view.getInt32(at, true);
      bird.y = view.getInt32(at + 4, true);
      bird.vx = view.getInt32(at + 8, true);
      bird.vy = view.getInt32(at + 12, true);
      bird.bounces = view.getInt32(at + 16, true);
      at += BIRD_BYTES;
    }
  }

  hash() {
    let hash = 0;
    for (const { x, y, vx, vy, bounces } of this.birds) {
      hash = (Math.imul(hash, 31) + x + 3 * y + 5 * vx + 7 * vy + 11 * bounces) | 0;
    }
    return hash >>> 0;
  }

  move(steers) {
    moveObjects(this.birds, steers);
  }

  digest() {
    return digest(this.birds.length, (name, i) => this.birds[i][name]);
  }
}

/** The best case for it: columns in one buffer, which is handed over as it is. */
export class OneBuffer {
  constructor(count) {
    const birds = createBirds(count);
    this.count = count;
    this.words = new Int32Array(1 + count * FIELDS.length);
    this.bytes = new Uint8Array(this.words.buffer);
    const column = (name, index) => {
      const values = new Int32Array(this.words.buffer, 4 + 4 * index * count, count);
      values.set(birds.map((bird) => bird[name]));
      return [name, values];
    };
    this.columns = Object.fromEntries(FIELDS.map(column));
  }

  get tick() {
    return this.words[0];
  }

  set tick(tick) {
    this.words[0] = tick;
  }

  serialize() {
    return this.bytes;
  }

  deserialize(bytes) {
    this.bytes.set(bytes);
  }

  hash() {
    const { words } = this;
    let hash = 0;
    for (let i = 0; i < words.length; i++) hash = (Math.imul(hash, 31) + words[i]) | 0;
    return hash >>> 0;
  }

  move(steers) {
    moveColumns(this.columns, this.count, steers);
  }

  digest() {
    return digest(this.count, (name, i) => this.columns[name][i]);
  }
}

/** `playRollback` on that library, with its defaults and its own simulated network. */
export async function playRollbackNetcode(Flock, { count, ticks, latency, hold }) {
  const ids = ['host', 'guest'];
  const transports = [
    ...createLocalTransportGroup(ids, { latency: millisecondsOf(latency) }).values(),
  ];
  const lasts = [];
  const sessions = transports.map((transport, seat) => {
    const game = new Flock(count);
    game.step = (inputs) => {
      game.move(ids.map((id) => (inputs.get(id)[0] ?? 1) - 1));
      if (++game.tick === ticks) lasts[seat] = game.digest();
    };
    return createSession({ game, transport });
  });
  let desyncs = 0;
  for (const session of sessions) session.on('desync', () => desyncs++);
  const flush = () => transports.toReversed().forEach((transport) => transport.flush());

  const [host, guest] = sessions;
  await guest.joinRoom(await host.createRoom(), 'host');
  flush();
  host.start();
  flush();
  const start = process.hrtime.bigint();
  // It counts ticks from 0.
  for (let tick = 1; sessions.some(({ confirmedTick }) => confirmedTick + 1 < ticks); tick++) {
    if (tick > 2 * ticks) throw new Error('the match has stalled');
    for (const transport of transports) transport.tick(STEP);
    sessions.forEach((session, seat) => session.tick(Uint8Array.of(steerAt(seat, tick, hold) + 1)));
  }
  const cost = Number(process.hrtime.bigint() - start);
  for (const session of sessions) session.destroy();
  if (desyncs) throw new Error(`rollback-netcode found ${desyncs} desyncs`);
  return { cost, result: lasts };
}
