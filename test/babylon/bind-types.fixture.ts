// Never run: types.test.ts compiles it once for each Babylon package.
import type * as Babylon from '@babylonjs/core';
import type { Observable, Subscription } from 'rxjs';
import type { Loop } from 'tickstream';
import { bindAnimation, bindParticles, bindSound, crossFade } from 'tickstream/babylon';

declare const loop: Loop;
declare const group: Babylon.AnimationGroup;
declare const systems: [Babylon.ParticleSystem, Babylon.GPUParticleSystem, Babylon.IParticleSystem];
declare const sounds: [Babylon.StaticSound, Babylon.Sound];
declare const animatable: Babylon.Animatable;
declare const solid: Babylon.SolidParticleSystem;
declare const stream: Babylon.StreamingSound;

bindAnimation(loop.timeline('world'), group) satisfies Subscription;
systems.map((system) => bindParticles(loop, system)) satisfies Subscription[];
sounds.map((sound) => bindSound(loop.real, sound)) satisfies Subscription[];

// @ts-expect-error
bindAnimation(loop, animatable);
// @ts-expect-error
bindParticles(loop, solid);
// @ts-expect-error: it has no playback rate.
bindSound(loop, stream);

declare const move$: Observable<'idle' | 'jump'>;
move$.pipe(crossFade(loop, { idle: group, jump: group }, { once: ['jump'] })).subscribe();
// @ts-expect-error: no group has that name.
crossFade(loop, { idle: group }, { once: ['jump'] });
// @ts-expect-error: the stream names a group that is missing.
move$.pipe(crossFade(loop, { idle: group }));
