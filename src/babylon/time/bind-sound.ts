import type { Subscription } from 'rxjs';
import { override } from '../../internal/util';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { type BabylonObservable, fromBabylon, isBabylonObservable } from '../observables';
import { bindToTime } from './time-binding';
import { type Voice, VoiceRate } from './voice-rate';

/** What we need of Babylon's `StaticSound`, or of its legacy `Sound`. */
export type SoundLike =
  | { playbackRate: number; readonly onDisposeObservable: BabylonObservable<unknown> }
  | { getPlaybackRate(): number; setPlaybackRate(rate: number): void };

/**
 * A `StaticSound` with its private side, pinned by bind-sound.test.ts. Its public `playbackRate`
 * stays the user's, so the time source's rate goes to the voices: one for each `play`.
 */
interface StaticSound {
  playbackRate: number;
  readonly onDisposeObservable: BabylonObservable<unknown>;
  readonly _instances: ReadonlySet<Voice>;
  _beforePlay: (voice: Voice) => void;
}

/**
 * Plays a sound at its own playback rate times the time source's `rate`, so that its pitch bends
 * with time. At rate 0 it holds its place. Playing, pausing and stopping stay up to you.
 *
 *     bindSound(world, engineHum);
 *     engineHum.play({ loop: true });
 *     world.scale = 0.5; // an octave lower
 *
 * The binding ends when it is unsubscribed, when the sound is bound again, or when the sound or the
 * time source is disposed. The sound then goes on at its own rate.
 */
export function bindSound(time: TimeSource, sound: SoundLike): Subscription {
  requireTimeSource('bindSound', time);
  const source = requireStaticSound(sound);

  return bindToTime(time, source, fromBabylon(source.onDisposeObservable), (binding) => {
    const voices = new Map<Voice, VoiceRate>();
    const beforePlay = source._beforePlay;

    const forgetEnded = (): void => {
      for (const voice of voices.keys()) if (!source._instances.has(voice)) voices.delete(voice);
    };
    const adopt = (voice: Voice): void => {
      forgetEnded();
      if (!binding.closed) voices.set(voice, new VoiceRate(voice, source, time.rate));
    };
    const setRate = (rate: number): void => {
      forgetEnded();
      for (const voice of voices.values()) voice.set(rate);
    };
    const adoptAndPlay = (voice: Voice): void => {
      adopt(voice);
      beforePlay.call(source, voice);
    };

    for (const voice of source._instances) adopt(voice);
    binding.add(override(source, '_beforePlay', { value: adoptAndPlay }));
    binding.add(time.rate$.subscribe(setRate));
    binding.add(() => {
      forgetEnded();
      for (const voice of voices.values()) voice.release();
    });
  });
}

/** A legacy `Sound` is a shell around a sound of the newer engine, which it keeps private. */
function requireStaticSound(sound: SoundLike): StaticSound {
  const source = ((sound as { _soundV2?: unknown } | undefined)?._soundV2 ?? sound) as StaticSound;
  if (
    typeof source?.playbackRate !== 'number' ||
    typeof source._beforePlay !== 'function' ||
    !isBabylonObservable(source.onDisposeObservable)
  ) {
    fail('bindSound', 'sound', 'a Babylon StaticSound, or a Sound that does not stream', sound);
  }
  return source;
}
