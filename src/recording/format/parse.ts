import { escapeCharacter } from '../../internal/util';
import { describe, fail } from '../../internal/validate';
import { readStepOptions, type StepSettings } from '../../time/frames';
import { type Entry, isTick, type Recording } from './entries';
import { FORMAT_NAME, FORMAT_VERSION, MAX_RECORDING_CHARACTERS, RADIX } from './grammar';
import { hashText } from './values';
import { WordReader } from './word-reader';

/** The error with which a recording is refused. The message gives the line and the cause. */
export class RecordingError extends Error {
  override readonly name = 'RecordingError';

  constructor(
    call: string,
    /** The line number as an editor counts it: from 1, with blank lines included. */
    readonly line: number,
    cause: string,
  ) {
    // A cause may quote the file, whose control characters must not reach a page or a terminal.
    super(`${call}: line ${line} of the recording: ${cause.replace(/[^ -~…]/g, escapeCharacter)}`);
  }
}

const LINE_BREAK = /\r\n?|\n/;
/** A line's words, and its hash. */
const SEALED_LINE = /^(.*) #([\da-z]{7})$/s;

/**
 * Reads a recording. Blank lines, indentation, any line ends and a byte-order mark are allowed. A
 * last line that has lost its end is left out.
 */
export function parseRecording(call: string, text: string): Recording {
  if (typeof text !== 'string') fail(call, 'the recording', 'the text of recorder.save()', text);
  // Other line ends and indentation add to what a recorder wrote.
  const maxLength = MAX_RECORDING_CHARACTERS * 1.05;
  if (text.length > maxLength) {
    const line = text.slice(0, maxLength).split(LINE_BREAK).length;
    const cause = `the text has ${text.length} characters, and the limit is ${MAX_RECORDING_CHARACTERS}`;
    throw new RecordingError(call, line, cause);
  }

  const lines = text.trimEnd().split(LINE_BREAK);
  const reader = new WordReader();
  const entries: Entry[] = [];
  let settings: StepSettings | undefined;
  let hash = 0;
  for (const [index, untrimmed] of lines.entries()) {
    const line = untrimmed.trim();
    if (!line) continue;
    try {
      if (!settings) requireFormat(line);
      const [, content, seal] = SEALED_LINE.exec(line) ?? [];
      if (content === undefined) {
        if (settings && index === lines.length - 1) break;
        throw new SyntaxError('the line has lost its end, or has been wrapped');
      }
      hash = hashText(content, hash);
      if (hash !== parseInt(seal!, RADIX)) {
        throw new SyntaxError('the line has been changed, or the one before it is missing');
      }
      if (!settings) settings = readSettings(content);
      else {
        for (const word of content.split(' ')) {
          const entry = reader.read(word);
          if (entry) entries.push(entry);
        }
      }
    } catch (error) {
      throw new RecordingError(call, index + 1, (error as Error).message);
    }
  }
  if (!settings) throw new RecordingError(call, 1, 'the text is empty');
  return { settings, entries, ticks: entries.filter(isTick).length };
}

function requireFormat(line: string): void {
  const [name, version] = line.split(' ', 2);
  if (name !== FORMAT_NAME) {
    throw new SyntaxError(`a recording starts with "${FORMAT_NAME}", and not ${describe(line)}`);
  }
  if (version !== undefined && version !== String(FORMAT_VERSION)) {
    throw new SyntaxError(
      `the format is ${describe(version)}, and this release of tickstream reads ${FORMAT_VERSION}`,
    );
  }
}

function readSettings(header: string): StepSettings {
  const [, , step, maxDelta, stall] = header.split(' ');
  return readStepOptions('the settings', {
    step: Number(step),
    maxDelta: Number(maxDelta),
    stall: stall as StepSettings['stall'],
  });
}
