import { inherited, override, setInherited } from '../../internal/util';

/** One playing of a sound. The whole class is private to Babylon; bind-sound.test.ts pins it. */
export interface Voice {
  readonly engine: { readonly currentTime: number };
  readonly state: number;
  /** Write-only. */
  playbackRate: number;
  currentTime: number;
  play: (options?: unknown) => void;
  pause: () => void;
  /** When it was last started or resumed, in the engine's seconds. */
  readonly _enginePlayTime: number;
  /** How many seconds it had played before that. */
  _enginePauseTime: number;
}

/** Babylon's `SoundState.Started`. */
const STARTED = 3;

/** Keeps a voice at its sound's playback rate times a rate of ours, until it is released. */
export class VoiceRate {
  readonly #voice: Voice;
  readonly #sound: { playbackRate: number };
  readonly #undo: (() => void)[];
  #rate = 1;
  /** The engine's time up to which the voice's position allows for our rate. */
  #settled = 0;

  constructor(voice: Voice, sound: { playbackRate: number }, rate: number) {
    this.#voice = voice;
    this.#sound = sound;
    const { play, pause } = voice;
    this.#undo = [
      override(voice, 'playbackRate', {
        set: (own: number) => setInherited(voice, 'playbackRate', own * this.#rate),
      }),
      override(voice, 'play', {
        // Each start, resume and seek makes an audio node, which takes its rate from the sound.
        value: (options?: unknown) => {
          const value = sound.playbackRate * this.#rate;
          const restore = override(sound, 'playbackRate', { value });
          try {
            play.call(voice, options);
          } finally {
            restore();
          }
        },
      }),
      override(voice, 'pause', {
        value: () => {
          this.#settle();
          pause.call(voice);
        },
      }),
      override(voice, 'currentTime', {
        get: () => {
          this.#settle();
          return inherited(voice, 'currentTime');
        },
        set: (seconds: number) => setInherited(voice, 'currentTime', seconds),
      }),
    ];
    // A voice that has yet to play gets its rate as it starts, without a ramp.
    if (voice.state === STARTED) this.set(rate);
    else this.#rate = rate;
  }

  set(rate: number): void {
    if (rate === this.#rate) return;
    this.#settle();
    this.#rate = rate;
    this.#voice.playbackRate = this.#sound.playbackRate;
  }

  release(): void {
    this.set(1);
    for (const restore of this.#undo) restore();
  }

  /** Babylon counts a voice's position in wall time, and would resume a slowed one too far on. */
  #settle(): void {
    const voice = this.#voice;
    const now = voice.engine.currentTime;
    const played = now - Math.max(this.#settled, voice._enginePlayTime);
    if (voice.state === STARTED && played > 0) voice._enginePauseTime += played * (this.#rate - 1);
    this.#settled = now;
  }
}
