import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { type BabylonObservable, fromBabylon, isBabylonObservable } from '../observables';
import { bindToTime } from './time-binding';
import { type Voice, VoiceRate } from './voice-rate';
import { type AudioClock, type Gain, VolumeRamp } from './volume-ramp';

/** The part of Babylon's `StaticSound`, or of its legacy `Sound`, that `bindSound` uses. */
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
  readonly engine: AudioClock;
  /** A disposed sound has no sub-nodes. */
  readonly _subGraph: { getSubNode(name: 'Volume'): { readonly node: { gain: Gain } } | null };
  readonly _instances: ReadonlySet<Voice>;
  _beforePlay: (voice: Voice) => void;
}

/**
 * Plays a sound at its own playback rate times the time source's `rate`, so that its pitch bends
 * with time. At rate 0 the sound holds its position. Playing, pausing and stopping stay up to you.
 * Their `waitTime`, and volume ramps, count the time source's seconds.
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
    const gain = source._subGraph.getSubNode('Volume')?.node.gain;
    const volume = gain && new VolumeRamp(gain, source.engine);
    const forgetEnded = (): void => {
      for (const voice of voices.keys()) if (!source._instances.has(voice)) voices.delete(voice);
    };
    const attachVoice = (voice: Voice): void => {
      forgetEnded();
      voices.set(voice, new VoiceRate(voice, source, time.rate));
    };
    const setRate = (rate: number): void => {
      forgetEnded();
      for (const voice of voices.values()) voice.set(rate);
      volume?.set(rate);
    };
    for (const voice of source._instances) attachVoice(voice);
    binding.add(
      intercept(source, '_beforePlay', (beforePlay, voice) => {
        attachVoice(voice);
        beforePlay(voice);
      }),
    );
    binding.add(time.rate$.subscribe(setRate));
    binding.add(() => {
      forgetEnded();
      for (const voice of voices.values()) voice.release();
      volume?.release();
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
