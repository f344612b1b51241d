import * as BABYLON from 'babylonjs';
import { NEVER } from 'rxjs';
import { createLoop, type TimeSource } from 'tickstream';
import { bindSound } from 'tickstream/babylon';

export type Kind = 'StaticSound' | 'Sound';

/** The length of the buffer, whose samples rise from 0 to 1: what is heard tells the position. */
const SECONDS = 60;

async function until(condition: () => boolean) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}

async function createSound(kind: Kind, audioContext: AudioContext, buffer: AudioBuffer) {
  if (kind === 'StaticSound') {
    const engine = await BABYLON.CreateAudioEngineAsync({ audioContext, disableDefaultUI: true });
    await engine.unlockAsync();
    const sound = await BABYLON.CreateSoundAsync('ramp', buffer);
    return {
      sound,
      owner: engine,
      playIn: (waitTime: number) => sound.play({ waitTime }),
      stopIn: (waitTime: number) => sound.stop({ waitTime }),
      fade: (volume: number, duration: number) => sound.setVolume(volume, { duration }),
      ownRate: () => sound.playbackRate,
      setOwnRate: (rate: number) => (sound.playbackRate = rate),
    };
  }
  const options = { audioEngine: true, audioEngineOptions: { audioContext } };
  const scene = new BABYLON.Scene(
    new BABYLON.Engine(document.querySelector('canvas'), false, options),
  );
  const sound = new BABYLON.Sound('ramp', buffer, scene);
  BABYLON.AbstractEngine.audioEngine!.unlock();
  await until(() => sound.isReady() && BABYLON.AbstractEngine.audioEngine!.unlocked);
  return {
    sound,
    owner: scene,
    playIn: (seconds: number) => sound.play(seconds),
    stopIn: (seconds: number) => sound.stop(seconds),
    fade: (volume: number, seconds: number) => sound.setVolume(volume, seconds),
    ownRate: () => sound.getPlaybackRate(),
    setOwnRate: (rate: number) => sound.setPlaybackRate(rate),
  };
}

async function rig(kind: Kind) {
  const context = new AudioContext();
  await context.resume();
  // Babylon's output goes through an analyser, which stands in for the speakers.
  const ear = new AnalyserNode(context, { fftSize: 2048 });
  ear.connect(context.destination);
  Object.defineProperty(context, 'destination', { value: ear });
  const buffer = context.createBuffer(1, SECONDS * context.sampleRate, context.sampleRate);
  buffer.getChannelData(0).forEach((_, i, samples) => (samples[i] = i / samples.length));

  const made = await createSound(kind, context, buffer);
  const loop = createLoop({ clock: NEVER });
  const world = loop.timeline('world');
  const bind = (time: TimeSource) => bindSound(time, made.sound);

  /** Lets the audio clock run on, and tells the position and speed of what is heard then. */
  const listen = async (seconds = 0.2) => {
    const end = context.currentTime + seconds;
    await until(() => context.currentTime >= end);
    const samples = new Float32Array(ear.fftSize);
    ear.getFloatTimeDomainData(samples);
    const rate = ((samples.at(-1)! - samples[0]!) * buffer.length) / (samples.length - 1);
    return { position: samples.at(-1)! * SECONDS, rate: Math.round(rate * 100) / 100 + 0 };
  };
  return { ...made, context, loop, world, bind, listen, until };
}

export type Rig = Awaited<ReturnType<typeof rig>>;
Object.assign(window, { rig });
