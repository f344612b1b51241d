// An hour of a room, with three clients that predict.
import { map, takeUntil } from 'rxjs';
import { host, predict } from 'tickstream/net';
import { skirmish } from '../../bench/workloads/skirmish.mjs';
import { party } from '../workloads/party.mjs';

export default party({
  guests: 3,
  open(loop, guest$) {
    const room = host(skirmish, { loop, seed: 1 });
    guest$.pipe(takeUntil(loop.disposed$)).subscribe((transport) => room.accept(transport));
    return room;
  },
  connect: (loop, server, token) => predict(skirmish, { loop, server, token }),
  certain: ({ snapshot$, state$ }) =>
    snapshot$ ?? state$.pipe(map(({ tick, current }) => ({ tick, state: current }))),
});
