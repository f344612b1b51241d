import { MessageChannel as NodeChannel, Worker } from 'node:worker_threads';
import { defer, firstValueFrom, lastValueFrom, of, toArray } from 'rxjs';
import { fromMessagePort, host, type Transport } from 'tickstream/net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { duel, idle } from '../duel';
import { eventually, joinDuel, startRealLoop } from '../real-time';

const all = (transport: Transport) => lastValueFrom(transport.message$.pipe(toArray()));

function pair() {
  const { port1, port2 } = new MessageChannel();
  return [fromMessagePort(port1), fromMessagePort(port2)] as const;
}

describe('fromMessagePort', () => {
  it("sends a view's own bytes, leaves them to the sender, and completes both ends", async () => {
    const [near, far] = pair();
    const pooled = Buffer.from([1, 2, 3]);
    near.send(pooled.subarray(1));
    near.close();
    near.send(pooled);

    const heard = await all(far);
    expect(heard).toStrictEqual([Uint8Array.of(2, 3)]);
    expect(heard[0]!.buffer.byteLength).toBe(2);
    expect([[...pooled], await all(near)]).toEqual([[1, 2, 3], []]);
  });

  it('completes the other end where ports have no close event, as in browsers', async () => {
    const { port1, port2 } = new MessageChannel();
    port2.addEventListener('close', (event) => event.stopImmediatePropagation());
    const far = fromMessagePort(port2);
    fromMessagePort(port1).close();
    expect(await all(far)).toEqual([]);
  });

  it('reaches a worker thread, and completes when that ends', async () => {
    const { port1, port2 } = new NodeChannel();
    const code = `const { workerData: port } = require('node:worker_threads');
      port.on('message', (bytes) => port.postMessage(bytes.reverse()));`;
    const worker = new Worker(code, { eval: true, workerData: port2, transferList: [port2] });
    onTestFinished(() => void worker.terminate());
    const transport = fromMessagePort(port1);

    transport.send(Uint8Array.of(1, 2));
    expect(await firstValueFrom(transport.message$)).toEqual(Uint8Array.of(2, 1));
    await worker.terminate();
    expect(await all(transport)).toEqual([]);
  });

  it('carries a match', async () => {
    const room = host(duel, { loop: startRealLoop() });
    const player = joinDuel(
      defer(() => {
        const [near, far] = pair();
        room.accept(far);
        return of(near);
      }),
    );
    player.input = { ...idle, move: { x: 1, y: 0 } };
    await eventually(() => player.seen()?.[0] ?? 0).toBeGreaterThan(0);

    room.dispose('time is up');
    await eventually(() => player.states.error).toMatchObject({ message: 'predict: time is up' });
  });

  it('fails on a message that is not bytes', async () => {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage('hello');
    await expect(all(fromMessagePort(port1))).rejects.toThrow(
      'fromMessagePort: the other end sent "hello", not bytes',
    );
  });

  it('refuses what is not a port', () => {
    expect(() => fromMessagePort(new MessageChannel() as never)).toThrow(
      'fromMessagePort: port must be a MessagePort, got an object',
    );
  });
});
