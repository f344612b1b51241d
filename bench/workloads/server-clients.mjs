import { Decoder, Encoder } from '@msgpack/msgpack';
import { map, switchMap } from 'rxjs';
import { predict } from 'tickstream/net';
import { inputAt, LAP, skirmish } from './skirmish.mjs';

// Both kinds of client count the snapshots that they get, and call `fail` if they are thrown out.

/** The real thing. */
export function joinWithPredict(server, { loop, phase, tally, fail }) {
  const match = predict(skirmish, { loop, server });
  const input$ = loop.tick$.pipe(map((_, index) => inputAt(index + phase)));
  input$.pipe(match.run).subscribe({ error: fail });
  match.snapshot$.subscribe({ next: () => tally.predicted++, error: fail });
  return () => match.dispose();
}

// The kinds of message, as in src/net/room-protocol.ts.
const [HELLO, LEAVE, PING, INPUT] = [0, 1, 2, 3];
export const [GOODBYE, SNAPSHOT] = [1, 3];
const PROTOCOL = 1;
/** In ticks: how far it keeps ahead of its snapshots, at least and at most, and between pings. */
const LEAD = 4;
const WINDOW = 90;
const PING_EVERY = 30;
/** It drew halfway between two snapshots: ten ticks back, three apart, and 512 in 1,024. */
const LAG = [10, 0, 3, 0, 0, 2];

const [encoder, decoder] = [new Encoder(), new Decoder()];
const SIZE = skirmish.input.bytes + LAG.length;
/** Two laps of packed inputs, so that any batch is one slice. */
const INPUTS = Uint8Array.from(
  Array.from({ length: 2 * LAP }, (_, tick) => [
    ...skirmish.input.pack(inputAt(tick)),
    ...LAG,
  ]).flat(),
);

/**
 * Says to the server what `predict` does: in each tick, every input that has not been acknowledged,
 * with its lag, and the snapshot and the events that it has. It runs no game, and applies no delta.
 */
export function joinLightly(server, { loop, phase, tally, fail }) {
  let transport;
  const send = (...parts) => transport?.send(encoder.encode(parts));
  let [tick, snapshot, delivered, events] = [0, 0, 0, 0];
  let ticking;

  function play() {
    if (snapshot) tick = Math.min(Math.max(tick + 1, snapshot + LEAD), snapshot + WINDOW);
    const count = Math.min(tick - delivered, WINDOW);
    const start = (tick - count + 1 + phase) % LAP;
    const batch = INPUTS.subarray(start * SIZE, (start + count) * SIZE);
    send(INPUT, Math.round(performance.now()), snapshot, events, tick, batch);
    if (tick && (tick + phase) % PING_EVERY === 0) send(PING, performance.now());
    tally.inputs++;
  }

  function greet(opened) {
    transport = opened;
    send(HELLO, PROTOCOL, skirmish.id, skirmish.version, 'predict', null);
    return transport.message$;
  }

  function hear(bytes) {
    const message = decoder.decode(bytes);
    if (message[0] === GOODBYE) return fail(new Error(`a client was thrown out: ${message[2]}`));
    ticking ??= loop.tick$.subscribe(play);
    if (message[0] !== SNAPSHOT) return;
    const [, at, base, , input, , , eventsBefore, news] = message;
    [snapshot, delivered, events] = [at, input || at, eventsBefore + news.length];
    if (base !== null) tally.deltas++;
  }

  const hearing = server.pipe(switchMap(greet)).subscribe({ next: hear, error: fail });
  return () => {
    ticking?.unsubscribe();
    hearing.unsubscribe();
    send(LEAVE);
    transport?.close();
  };
}
