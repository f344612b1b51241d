import type { AnimationGroupLike } from './bind-animation';

/** The part of Babylon's `AnimationGroup` that `crossFade` uses. */
export interface ClipLike extends AnimationGroupLike {
  readonly speedRatio: number;
  weight: number;
  start(loop?: boolean, speedRatio?: number): unknown;
  stop(skipOnAnimationEnd?: boolean): unknown;
}

/** The part of Babylon's `Animatable` that a clip uses. A group has one for each animation. */
interface Track {
  weight: number;
  disposeOnEnd: boolean;
  onAnimationEnd: (() => void) | null;
  stop(): void;
}

/** One animation group in a cross-fade. */
export class Clip {
  readonly #group: ClipLike;
  readonly #playsOnce: boolean;
  readonly #ownWeight: number;
  /** The tracks that have reached their end. The group has let go of them. */
  readonly #heldTracks: Track[] = [];
  #isPlaying = false;
  #weight = 0;

  constructor(group: ClipLike, playsOnce: boolean) {
    this.#group = group;
    this.#playsOnce = playsOnce;
    this.#ownWeight = group.weight;
  }

  get weight(): number {
    return this.#weight;
  }

  set weight(weight: number) {
    this.#weight = this.#group.weight = weight;
    for (const track of this.#heldTracks) track.weight = weight;
  }

  /** Starts the clip. A looping clip that is still fading out keeps its place instead. */
  play(): void {
    if (this.#isPlaying && !this.#playsOnce) return;
    this.#stopTracks();
    this.#isPlaying = true;
    const group = this.#group;
    group.weight = this.#weight;
    group.start(!this.#playsOnce, group.speedRatio);
    if (this.#playsOnce) for (const track of group.animatables) this.#holdAtEnd(track as Track);
  }

  stop(): void {
    this.#stopTracks();
    this.#isPlaying = false;
    this.#weight = 0;
    this.#group.weight = this.#ownWeight;
  }

  /**
   * Keeps a track in the mix after its end. Babylon would drop it, and give its weight to the pose
   * from before the clip, so the next fade would begin with a jump.
   */
  #holdAtEnd(track: Track): void {
    const tellGroup = track.onAnimationEnd;
    track.disposeOnEnd = false;
    track.onAnimationEnd = () => {
      // Babylon reports the end of a kept track at every pose.
      track.onAnimationEnd = null;
      this.#heldTracks.push(track);
      tellGroup?.();
    };
  }

  /** Stops the group without its end callbacks, since the clip has not reached its end. */
  #stopTracks(): void {
    this.#group.stop(true);
    for (const track of this.#heldTracks.splice(0)) track.stop();
  }
}
