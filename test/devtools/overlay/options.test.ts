import { createOverlay } from 'tickstream/devtools';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';

describe('createOverlay', () => {
  it('refuses bad options, and a place without a document', () => {
    const { loop } = startLoop();
    expect(() => createOverlay(loop, { target: 0 })).toThrow('createOverlay: target must be');
    expect(() => createOverlay(loop, { key: '' })).toThrow('createOverlay: key must be');
    for (const key of ['o', 'O', '`', 'f2']) {
      expect(() => createOverlay(loop, { key })).toThrow(
        `key must be a KeyboardEvent.code, such as "KeyO" or "F2", got "${key}"`,
      );
    }
    expect(() => createOverlay(loop, { button: 'yes' as never })).toThrow('button must be');
    expect(() => createOverlay(loop, { game: { name: 'my game', from: './game' } })).toThrow(
      'createOverlay: game.name must be the name of an export, got "my game"',
    );
    expect(() => createOverlay(loop)).toThrow('createOverlay: there is no document');
  });
});
