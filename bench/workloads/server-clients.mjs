import { Decoder, Encoder } from '@msgpack/msgpack';
import { switchMap } from 'rxjs';
import { inputAt, LAP, skirmish } from './skirmish.mjs';

// The kinds of message, as in src/net/room/room-protocol.ts.
export const [HELLO, LEAVE, PING, INPUT] = [0, 1, 2, 3];
export const [GOODBYE, PONG, SNAPSHOT] = [1, 2, 3];
const PROTOCOL = 2;
/** In ticks: how far it keeps ahead of its snapshots, at least and at most, and between pings. */
const LEAD = 4;
const WINDOW = 90;
export const PING_EVERY = 30;
/**
 * What follows an input: it is for the message's own tick, and was made halfway between two
 * snapshots, ten ticks back, three apart, and 512 in 1,024.
 */
const TRAILER = [0, 0, 10, 0, 3, 0, 0, 2];

const [encoder, decoder] = [new Encoder(), new Decoder()];
const INPUTS = Array.from({ length: LAP }, (_, tick) =>
  Uint8Array.of(...skirmish.input.pack(inputAt(tick)), ...TRAILER),
);
const NO_INPUT = new Uint8Array();

/**
 * Says to the server what `predict` does for a player whose input changes in every tick: that input
 * with its lag, and the snapshot and the events that it has. It runs no game, and applies no delta.
 * It counts its traffic in `tally`, and calls `fail` if it is thrown out.
 */
export function joinLightly(server, { loop, phase, tally, fail }) {
  let transport;
  const send = (...parts) => transport?.send(encoder.encode(parts));
  let [tick, snapshot, events, serial, heardAt] = [0, 0, 0, 0, 0];
  let ticking;

  function play() {
    if (snapshot) tick = Math.min(Math.max(tick + 1, snapshot + LEAD), snapshot + WINDOW);
    const input = tick ? INPUTS[(tick + phase) % LAP] : NO_INPUT;
    const now = performance.now();
    send(INPUT, Math.round(now), snapshot, events, tick, input, serial, Math.round(now - heardAt));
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
    if (message[0] === PONG) tally.pongs++;
    if (message[0] !== SNAPSHOT) return;
    const [, number, at, base, , , , , , eventsBefore, news] = message;
    [serial, snapshot, events, heardAt] = [
      number,
      at,
      eventsBefore + news.length,
      performance.now(),
    ];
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
