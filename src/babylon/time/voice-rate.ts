import { inherited, intercept, override, setInherited } from '../../internal/util';
import { handOver } from './time-binding';

/** One playback of a sound. The whole class is private to Babylon; bind-sound.test.ts pins it. */
export interface Voice {
  readonly engine: { readonly currentTime: number };
  readonly state: number;
  /** Write-only. */
  playbackRate: number;
  currentTime: number;
  play: (options?: Wait) => void;
  stop: (options?: Wait) => void;
  pause: () => void;
  /** When the voice was last started or resumed, in the engine's seconds. */
  readonly _enginePlayTime: number;
  /** How many seconds the voice had played before `_enginePlayTime`. */
  _enginePauseTime: number;
}

interface Wait {
  /** In seconds. */
  readonly waitTime?: number;
}

/** Web Audio takes only finite times, so a wait at rate 0 lasts a year. */
const MAX_WAIT_SECONDS = 365 * 24 * 3600;

/** Babylon's `SoundState.Started`. */
const SOUND_STARTED = 3;

/**
 * Keeps a voice at its sound's playback rate times the time source's rate, and counts its waits to
 * start and to stop at that rate, until `release`.
 */
export class VoiceRate {
  readonly #voice: Voice;
  readonly #sound: { playbackRate: number };
  readonly #restorers: (() => void)[];
  #rate = 1;
  /** The engine's time up to which the voice's position has been corrected for the rate. */
  #correctedUntilSeconds = 0;
  /** The time source's seconds from `#correctedUntilSeconds` to the voice's start, and to its stop. */
  #startInSeconds = 0;
  #stopInSeconds = 0;

  constructor(voice: Voice, sound: { playbackRate: number }, rate: number) {
    this.#voice = voice;
    this.#sound = sound;
    this.#correctedUntilSeconds = voice.engine.currentTime;
    if (voice.state === SOUND_STARTED)
      this.#startInSeconds = Math.max(0, voice._enginePlayTime - this.#correctedUntilSeconds);
    this.#restorers = [
      override(voice, 'playbackRate', {
        set: (own: number) => setInherited(voice, 'playbackRate', own * this.#rate),
      }),
      // Each start, resume and seek makes an audio node, which takes its rate from the sound.
      intercept(voice, 'play', (play, options) => {
        if (voice.state === SOUND_STARTED) return;
        this.#catchUp();
        this.#startInSeconds = Math.max(0, options?.waitTime ?? 0);
        this.#stopInSeconds = 0;
        const value = sound.playbackRate * this.#rate;
        const restore = override(sound, 'playbackRate', { value });
        try {
          play({ ...options, waitTime: this.#toWallSeconds(this.#startInSeconds) });
        } finally {
          restore();
        }
      }),
      intercept(voice, 'pause', (pause) => {
        this.#catchUp();
        const played = voice._enginePauseTime;
        pause();
        // Babylon would take what is left of the wait off the voice's position.
        if (this.#startInSeconds > 0) voice._enginePauseTime = played;
        this.#startInSeconds = this.#stopInSeconds = 0;
      }),
      intercept(voice, 'stop', (stop, options) => {
        this.#catchUp();
        this.#stopInSeconds = Math.max(0, options?.waitTime ?? 0);
        stop({ ...options, waitTime: this.#toWallSeconds(this.#stopInSeconds) });
      }),
      override(voice, 'currentTime', {
        get: () => {
          this.#catchUp();
          // While a voice waits, Babylon counts up to its start in wall time.
          const wait = voice.state === SOUND_STARTED ? this.#startInSeconds : 0;
          const wallWait = wait && voice._enginePlayTime - this.#correctedUntilSeconds;
          return inherited(voice, 'currentTime') + wallWait - wait;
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
    this.#catchUp();
    this.#rate = rate;
    this.#voice.playbackRate = this.#sound.playbackRate;
    this.#rescheduleWaits();
  }

  release(): void {
    this.set(1);
    this.#catchUp();
    for (const restore of this.#restorers) restore();
    // The next binding can read a delayed start from the voice, but not a delayed stop.
    const waitTime = this.#voice.state === SOUND_STARTED ? this.#stopInSeconds : 0;
    if (waitTime > 0) handOver(() => this.#voice.stop({ waitTime }));
  }

  #rescheduleWaits(): void {
    const voice = this.#voice;
    if (voice.state !== SOUND_STARTED) return;
    const [startIn, stopIn] = [this.#startInSeconds, this.#stopInSeconds];
    if (startIn > 0) {
      // An audio node's start cannot be moved, so the voice is made to take a new node.
      voice.pause();
      voice.play({ waitTime: startIn });
    }
    if (stopIn > 0) voice.stop({ waitTime: stopIn });
  }

  #toWallSeconds(seconds: number): number {
    return seconds && Math.min(seconds / this.#rate, MAX_WAIT_SECONDS);
  }

  /**
   * Brings the waits and the voice's position up to now. Babylon counts the position in wall time,
   * and would resume a slowed voice too far on.
   */
  #catchUp(): void {
    const voice = this.#voice;
    const now = voice.engine.currentTime;
    const played = now - Math.max(this.#correctedUntilSeconds, voice._enginePlayTime);
    if (voice.state === SOUND_STARTED && played > 0)
      voice._enginePauseTime += played * (this.#rate - 1);
    const passed = (now - this.#correctedUntilSeconds) * this.#rate;
    this.#startInSeconds = Math.max(0, this.#startInSeconds - passed);
    this.#stopInSeconds = Math.max(0, this.#stopInSeconds - passed);
    this.#correctedUntilSeconds = now;
  }
}
