import { createRandom } from 'tickstream/math';
import { playRecording, RecordingError } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { formatRecording, parseRecording } from '../../../src/recording/format';
import { readTime, writeTime } from '../../../src/recording/format/times';
import { hashText } from '../../../src/recording/format/values';
import { createGame, playRoughly, startRecording } from '../rig';

/** A file with these lines, each with the right hash. */
function sealed(...lines: string[]) {
  let hash = 0;
  const seal = (line: string) => (hash = hashText(line, hash)).toString(36).padStart(7, '0');
  return lines.map((line) => `${line} #${seal(line)}\n`).join('');
}
const HEADER = 'tickstream-recording 1 10 250 drop';

function refusal(text: string) {
  try {
    playRecording(text, createGame);
  } catch (error) {
    expect(error).toBeInstanceOf(RecordingError);
    return error as RecordingError;
  }
  throw new Error('The text was played');
}

describe('the text of a recording', () => {
  it('gives every time back to the last bit', () => {
    const random = createRandom(1);
    const odd = [0, -0, 1e-300, -5.5, 1024, 1023.9999999999999, 1e15 + 0.5, 1e300, Infinity, NaN];
    const times = [
      ...odd,
      ...Array.from({ length: 5000 }, () => random.float() * 10 ** random.int(-4, 13)),
    ];
    for (const time of times) {
      for (const latest of [0, 1000.1, 1e300])
        expect(readTime(writeTime(time, latest), latest)).toBe(time);
    }
    expect([1016.7, 1016.6999999880791].map((time) => writeTime(time, 1000))).toEqual([
      'cvw',
      'cvw~-28wq',
    ]);
  });

  it('is written again as it was read', () => {
    const { text } = playRoughly(2);
    expect(formatRecording(parseRecording('test', text))).toBe(text);
    expect(text).toMatch(/^[ -~\n]+$/);
  });

  it.each([
    [
      'Windows line ends and a byte-order mark',
      (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    ],
    ['old Mac line ends', (text: string) => text.replaceAll('\n', '\r')],
    ['indentation and blank lines', (text: string) => `\n  ${text.replaceAll('\n', ' \n\n  ')}`],
    ['no final line break', (text: string) => text.trimEnd()],
  ])('reads the same with %s', (_, change) => {
    const { text, values } = playRoughly(3);
    expect(playRecording(change(text), createGame)).toEqual(values);
  });

  it('plays as far as it goes, wherever it is cut', () => {
    const { text, values } = playRoughly(4);
    const secondLineEnd = text.indexOf('\n', text.indexOf('\n') + 1);
    let most = 0;
    for (let length = secondLineEnd; length < text.length; length += 97) {
      const played = playRecording(text.slice(0, length), createGame);
      expect(played).toEqual(values.slice(0, played.length));
      expect(played.length).toBeGreaterThanOrEqual(most);
      most = played.length;
    }
    expect(most).toBeGreaterThan(values.length * 0.8);
  });

  it('is refused with the line of any changed character, or of a missing line', () => {
    const lines = playRoughly(5).text.split('\n');
    const random = createRandom(5);
    for (let i = 0; i < 200; i++) {
      const index = random.int(0, lines.length - 3);
      const line = lines[index]!;
      const at = random.int(0, line.length - 1);
      const changed = line.slice(0, at) + (line[at] === 'x' ? 'y' : 'x') + line.slice(at + 1);
      expect(refusal(Object.assign([...lines], { [index]: changed }).join('\n')).line).toBe(
        index + 1,
      );
    }
    expect(refusal(lines.filter((_, index) => index !== 2).join('\n')).message).toBe(
      'playRecording: line 3 of the recording: the line has been changed, or the one before it is missing',
    );
  });

  it.each([
    ['', 1, 'the text is empty'],
    [
      '\n{"a":\u001b[2J',
      2,
      'a recording starts with "tickstream-recording", and not "{\\"a\\":\\u001b[2J"',
    ],
    [
      sealed('tickstream-recording 2 10 250 drop'),
      1,
      'the format is "2", and this release of tickstream reads 1',
    ],
    [sealed('tickstream-recording 1 0 250 drop'), 1, 'step must be a positive number, got 0'],
    [sealed(HEADER, 'F0 q1'), 2, 'expected a known kind of word, got "q1"'],
    [sealed(HEADER, 'F0', 'f=Infinity'), 3, "expected a frame's time"],
    [sealed(HEADER, 'F0,-1'), 2, "expected a frame's delta"],
    [sealed(HEADER, 'i0,1'), 2, 'expected an index into the dictionary, got "0"'],
    [sealed(HEADER, 'd1 i0,0'), 2, 'expected a text, got 1'],
    [sealed(HEADER, 'd"a" p0,0'), 2, "expected a timeline's path"],
    [sealed(HEADER, '@z'), 2, 'expected a moment'],
  ])('names what is wrong with a file (%#)', (text, line, cause) => {
    expect(refusal(text)).toMatchObject({ line, message: expect.stringContaining(cause) });
  });

  it('is refused past its limit', () => {
    const text = sealed(HEADER) + 'f'.repeat(40_000_000);
    expect(refusal(text)).toMatchObject({
      line: 2,
      message: expect.stringContaining('the limit is 32000000'),
    });
  });

  it('holds an hour of uneven frames, keys and a stick in a few megabytes', () => {
    const random = createRandom(1);
    const { input$, recorder, start, frame, send, device } = startRecording();
    input$.subscribe();
    start();
    for (let i = 0; i < 60 * 3600; i++) {
      if (i % 10 === 0)
        send(`Key${'WASD'[random.int(0, 3)]}`, random.int(0, 1), random.float() * 16);
      if (i % 3 === 0) device.next({ control: 'PadLeftX', value: random.int(-127, 127) / 127 });
      frame(16 + random.float() * 1.3);
    }
    expect(recorder.save().length).toBeLessThan(4_500_000);
  });
});
