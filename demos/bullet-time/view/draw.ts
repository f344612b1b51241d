import { finalize, startWith } from 'rxjs';
import { interpolate } from 'tickstream';
import { applyPose, bindAnimation, bindParticles } from 'tickstream/babylon';
import { lerpPose } from 'tickstream/math';
import type { Game } from '../game';
import type { Scenery } from './scenery';

/** Moves the scenery as the game says. Nothing here changes the game. */
export function drawGame({ timelines, fight }: Game, view: Scenery): void {
  const { player, enemies, projectiles, environment } = timelines;

  // Animations and particles each follow the timeline that they are given.
  for (const group of view.runner.animations) bindAnimation(player, group);
  for (const { walk } of view.robots) bindAnimation(enemies, walk);
  for (const vent of view.vents) bindParticles(environment, vent);
  bindParticles(player, view.sparks);

  fight.runner.pipe(interpolate(player, lerpPose)).subscribe(applyPose(view.runner.root));
  player.frame$.subscribe(() => view.runner.stride(fight.runner.value.effort));

  view.robots.forEach((robot, index) => {
    fight.robots[index]!.pipe(interpolate(enemies, lerpPose)).subscribe(applyPose(robot.root));
    enemies.frame$.subscribe(({ deltaSeconds }) =>
      robot.aim(view.runner.root.position, deltaSeconds),
    );
  });

  fight.shot$.subscribe((bullet) => {
    const tracer = view.addTracer();
    bullet
      .pipe(
        interpolate(projectiles, lerpPose),
        startWith(bullet.value),
        finalize(() => tracer.dispose()),
      )
      .subscribe(applyPose(tracer));
  });
  fight.hit$.subscribe(({ position }) => view.burst(position));
}
