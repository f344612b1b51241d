import { createRandom } from 'tickstream/math';
import { requireSettings } from '../../../src/sim/commands';
import { requireSimulation } from '../../../src/sim/definition';
import { Recorder } from '../../../src/sim/replay';
import { composeTickInput, SimulationRunner } from '../../../src/sim/runner';
import { frozenShop } from '../fixtures/frozen-shop';

const LINES = ['hello', '}{"entry":1,"\\', 'cafe\u0301 🐍\u2028\r\n', '<b>\ud83d'];

/** Records a match with all that format 2 holds, as a server does. Also gives each tick's state. */
export function recordShop(ticks: number) {
  const game = requireSimulation('test', frozenShop);
  const runner = new SimulationRunner(
    'test',
    game,
    7,
    true,
    requireSettings('test', game, { price: 2 }),
  );
  const recorder = new Recorder(game, 7, runner.checksum(), runner.settings);
  const random = createRandom(1);
  const states = [runner.state];
  for (let tick = 1; tick <= ticks; tick++) {
    const bytes = game.input.pack({ run: tick % 40 < 20 });
    const lag = tick === 9 ? { from: 3, to: 6, alpha: 0.5, predicted: 7.25 } : undefined;
    const seat = tick < 5 ? 0 : random.int(0, 1);
    const commands = [
      { seat, type: 'say', data: LINES[random.int(0, LINES.length - 1)] },
      { seat, type: 'buy', data: { items: ['hat', 'cape'], gift: Uint8Array.of(1, tick) } },
      { seat: null, type: 'grant', data: '1' },
    ];
    const [input] = composeTickInput(
      'test',
      game,
      [{ bytes, lag }, tick < 5 ? undefined : { bytes }],
      {
        commands: tick % 12 === 2 ? commands : [],
        profiles: [
          tick === 1 ? { data: 'Al', source: 'server' } : undefined,
          tick === 5 ? { data: 'Zoë', source: 'client' } : undefined,
        ],
        away: tick > 30 && tick <= 70 ? [1] : [],
      },
    );
    runner.advance(input);
    recorder.add(input, () => runner.checksum());
    states.push(runner.state);
  }
  return { replay: recorder.replay(() => runner.checksum()), states };
}
