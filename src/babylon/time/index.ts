export { type AnimationGroupLike, bindAnimation } from './bind-animation';
export { bindParticles, type ParticleSystemLike } from './bind-particles';
export { bindSound, type SoundLike } from './bind-sound';
