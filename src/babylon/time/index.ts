// Runs Babylon's animations, particles and sounds on a timeline, so that they slow down and pause
// with it. Each bind-*.ts patches one object, and time-binding.ts decides how long the patch lasts.
export { type AnimationGroupLike, bindAnimation } from './bind-animation';
export { bindParticles, type ParticleSystemLike, subSystemsOf } from './bind-particles';
export { bindSound, type SoundLike } from './bind-sound';
export type { ClipLike } from './clip';
export { crossFade, type CrossFadeOptions } from './cross-fade';
