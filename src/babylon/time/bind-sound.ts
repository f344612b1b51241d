import type { Subscription } from 'rxjs';
import { inherited, intercept, override, setInherited } from '../../internal/util';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { type BabylonObservable, fromBabylon, isBabylonObservable } from '../observables';
import { bindToTime } from './time-binding';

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
  readonly _instances: ReadonlySet<Voice>;
  _beforePlay: (voice: Voice) => void;
}

/**
 * Plays a sound at its own playback rate times the time source's `rate`, so that its pitch bends
 * with time. At rate 0 the sound holds its position. Playing, pausing and stopping stay up to you.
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

/** One playback of a sound. The whole class is private to Babylon; bind-sound.test.ts pins it. */
interface Voice {
  readonly engine: { readonly currentTime: number };
  readonly state: number;
  /** Write-only. */
  playbackRate: number;
  currentTime: number;
  play: (options?: unknown) => void;
  pause: () => void;
  /** When the voice was last started or resumed, in the engine's seconds. */
  readonly _enginePlayTime: number;
  /** How many seconds the voice had played before `_enginePlayTime`. */
  _enginePauseTime: number;
}

/** Babylon's `SoundState.Started`. */
const SOUND_STARTED = 3;

/** Keeps a voice at its sound's playback rate times the time source's rate, until `release`. */
class VoiceRate {
  readonly #voice: Voice;
  readonly #sound: { playbackRate: number };
  readonly #restorers: (() => void)[];
  #rate = 1;
  /** The engine's time up to which the voice's position has been corrected for the rate. */
  #correctedUntilSeconds = 0;

  constructor(voice: Voice, sound: { playbackRate: number }, rate: number) {
    this.#voice = voice;
    this.#sound = sound;
    this.#restorers = [
      override(voice, 'playbackRate', {
        set: (own: number) => setInherited(voice, 'playbackRate', own * this.#rate),
      }),
      // Each start, resume and seek makes an audio node, which takes its rate from the sound.
      intercept(voice, 'play', (play, options) => {
        const value = sound.playbackRate * this.#rate;
        const restore = override(sound, 'playbackRate', { value });
        try {
          play(options);
        } finally {
          restore();
        }
      }),
      intercept(voice, 'pause', (pause) => {
        this.#correctPosition();
        pause();
      }),
      override(voice, 'currentTime', {
        get: () => {
          this.#correctPosition();
          return inherited(voice, 'currentTime');
        },
        set: (seconds: number) => setInherited(voice, 'currentTime', seconds),
      }),
    ];
    // A voice that has yet to play gets its rate as it starts, without a ramp.
    if (voice.state === SOUND_STARTED) this.set(rate);
    else this.#rate = rate;
  }

  set(rate: number): void {
    if (rate === this.#rate) return;
    this.#correctPosition();
    this.#rate = rate;
    this.#voice.playbackRate = this.#sound.playbackRate;
  }

  release(): void {
    this.set(1);
    for (const restore of this.#restorers) restore();
  }

  /** Babylon counts a voice's position in wall time, and would resume a slowed voice too far on. */
  #correctPosition(): void {
    const voice = this.#voice;
    const now = voice.engine.currentTime;
    const played = now - Math.max(this.#correctedUntilSeconds, voice._enginePlayTime);
    if (voice.state === SOUND_STARTED && played > 0)
      voice._enginePauseTime += played * (this.#rate - 1);
    this.#correctedUntilSeconds = now;
  }
}
