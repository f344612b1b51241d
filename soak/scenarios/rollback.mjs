// An hour of rollback between three peers. The fourth seat is for whoever follows a crashed one.
import { rollback } from 'tickstream/net';
import { defineSimulation } from 'tickstream/sim';
import { skirmish } from '../../bench/workloads/skirmish.mjs';
import { party } from '../workloads/party.mjs';

const game = defineSimulation({ ...skirmish, seats: 4 });

export default party({
  guests: 2,
  open: (loop, guest$) => rollback(game, { loop, peers: { guest$ }, seed: 1 }),
  connect: (loop, host, token) => rollback(game, { loop, peers: { host }, token }),
  certain: ({ confirmed$ }) => confirmed$,
});
