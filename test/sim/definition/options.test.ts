import { NEVER } from 'rxjs';
import { lerpByKey } from 'tickstream/math';
import { connectWebSocket, createSnapshotBuffer, host, meetPeers } from 'tickstream/net';
import { predict, rollback } from 'tickstream/net';
import { createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';
import { playReplay, simulate, syncTest } from 'tickstream/sim';
import { createNetwork, manualClock } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';
import { race } from '../games';

const on = (options: object) => ({ loop: startLoop({ hz: race.hz }).loop, ...options });
const join = (options: object) => predict(race, { server: NEVER, ...on(options) });
const replay = () => simulate(race, on({ record: true })).replay();
const url = 'ws://127.0.0.1/never-opened';

const calls: [call: string, typo: string, make: (stray: object) => unknown][] = [
  ['defineSimulation', 'veiw', (stray) => defineSimulation({ ...race, ...stray })],
  ['inputLayout', 'guess', (stray) => inputLayout({ run: field.held() }, stray)],
  ['createRunner', 'sead', (stray) => createRunner(race, stray)],
  ['simulate', 'history', (stray) => simulate(race, on(stray))],
  ['playReplay', 'speed', (stray) => playReplay(race, replay(), on(stray))],
  ['syncTest', 'rollback', (stray) => syncTest(race, stray)],
  ['host', 'snapshotHz', (stray) => host(race, on(stray))],
  ['host: limits', 'messageByte', (limits) => host(race, on({ limits }))],
  ['predict', 'spare', join],
  ['predict: snap', 'distanse', (snap) => join({ snap })],
  ['predict: tolerance', 'angel', (tolerance) => join({ tolerance })],
  ['rollback', 'inputDelay', (stray) => rollback(race, { peers: { guest$: NEVER }, ...on(stray) })],
  ['createSnapshotBuffer', 'dealy', (stray) => createSnapshotBuffer({ hz: 60, ...stray })],
  ['connectWebSocket', 'websocket', (stray) => connectWebSocket(url, stray)],
  ['meetPeers', 'iceServer', (stray) => meetPeers(url, stray)],
  ['lerpByKey', 'teleports', (stray) => lerpByKey(String, () => ({}), stray)],
  ['run', 'hz', (stray) => manualClock().run({ fps: 60, duration: 100, ...stray })],
  ['createNetwork', 'latency', (stray) => createNetwork(stray)],
];

describe('a misspelt option', () => {
  it.each(calls)('is refused by %s, which names "%s"', (call, typo, make) => {
    expect(() => make({ [typo]: 1 })).toThrow(`${call}: unknown option "${typo}"; it takes `);
  });
});
