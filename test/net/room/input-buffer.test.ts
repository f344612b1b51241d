import { field, inputLayout } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { InputBuffer } from '../../../src/net/room/input-buffer';
import type { PackedInputLayout } from '../../../src/sim/input/input-layout';

const fields = inputLayout({ aim: field.int(0, 99), fire: field.pressed(), jump: field.pressed() });
type Input = typeof fields.neutral;
const layout = fields as PackedInputLayout<Input>;

/** What the ticks from 11 on take, when a jump with the aim 5 has come late and these on time. */
function afterLateJump(onTime: Partial<Input>[]) {
  const buffer = new InputBuffer(layout, 60);
  const add = (tick: number, input: Partial<Input>) =>
    buffer.add(tick, { bytes: layout.pack({ ...layout.neutral, ...input }) }, 10);
  add(9, { aim: 5, jump: true });
  onTime.forEach((input, index) => add(11 + index, input));
  return onTime.map((_, index) => layout.unpack(buffer.take(11 + index).bytes));
}

describe('a late press', () => {
  it('waits for a tick without a press, so that each keeps its own aim', () => {
    expect(afterLateJump([{ aim: 40, fire: true }, { aim: 41 }, { aim: 42 }])).toEqual([
      { aim: 40, fire: true, jump: false },
      { aim: 5, fire: false, jump: true },
      { aim: 42, fire: false, jump: false },
    ]);
  });

  it('is added to the live input once it is over half a second old', () => {
    const buffer = new InputBuffer(layout, 60);
    const pack = (input: Partial<Input>) => ({
      bytes: layout.pack({ ...layout.neutral, ...input }),
    });
    buffer.add(70, pack({ aim: 5, jump: true }), 100);
    buffer.add(72, pack({ aim: 6, jump: true }), 100);
    for (const tick of [101, 102, 103]) buffer.add(tick, pack({ aim: 40 }), 100);
    expect([101, 102, 103].map((tick) => layout.unpack(buffer.take(tick).bytes))).toEqual([
      { aim: 40, fire: false, jump: true },
      { aim: 6, fire: false, jump: true },
      { aim: 40, fire: false, jump: false },
    ]);
  });

  it('counts once among shots in every tick, and leaves them their aims', () => {
    const shots = Array.from({ length: 20 }, (_, index) => ({ aim: 40 + index, fire: true }));
    const taken = afterLateJump(shots);
    expect(taken).toMatchObject(shots);
    expect(taken.filter(({ jump }) => jump)).toHaveLength(1);
  });
});
