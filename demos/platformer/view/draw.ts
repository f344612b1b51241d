// Draws whichever course is being played. Nothing in view/ changes the game.
import { type Mesh, RenderingGroup, type Scene } from 'babylonjs';
import { map, noop } from 'rxjs';
import type { Loop } from 'tickstream';
import { bindEntities, setPose } from 'tickstream/babylon';
import type { Game } from '../game';
import type { Course } from '../rules/course';
import { CHECKPOINTS, CRATES, SLOW_ZONE } from '../rules/layout';
import { vector } from '../rules/vectors';
import { followHeroes } from './camera';
import { drawBoss } from './draw-boss';
import { drawHero } from './draw-hero';
import { createMaterials, type Materials } from './materials';
import { COLORS } from './palette';
import { addParticles, burst, LOOKS } from './particles';
import * as props from './props';
import { buildScenery, LAMP } from './scenery';

const MODELS: Record<string, (materials: Materials) => Mesh> = {
  'heavy crate': (materials) => props.buildCrate(materials, CRATES[0]!.size),
  crate: (materials) => props.buildCrate(materials, CRATES[1]!.size),
  ferry: props.buildFerry,
  turntable: props.buildTurntable,
  ball: props.buildBall,
  slab: props.buildSlab,
};

export function drawGame(loop: Loop, game: Game, scene: Scene): void {
  const materials = createMaterials(scene);
  buildScenery(scene, materials);
  // Near meshes are drawn first, so the pixels behind them are skipped.
  scene.setRenderingOrder(0, (a, b) => RenderingGroup.frontToBackSortCompare(a, b));
  followHeroes(loop, game, scene);

  // Sparks fly on the world's time, so they are the one thing that moves in the level's hit-stop.
  const sparks = addParticles(scene, game.world, LOOKS.sparks);
  game.course$.subscribe((course) => {
    drawBodies(course, materials);
    drawLamps(course, materials);
    drawSlowZone(course, materials);
    drawBoss(course, materials);
    course.hero$.subscribe((hero) => drawHero(course, hero, materials));
    course.events.on('hit').subscribe(({ at, power }) => burst(sparks, at, 18 * power));
    course.events.on('hurt').subscribe(({ character }) => burst(sparks, character.position, 20));
  });
}

/** Hangs a model on each body's node. The physics draws the nodes between their ticks. */
function drawBodies({ time, scene, nodes }: Course, materials: Materials): void {
  time
    .frames({ name: 'models' })
    .pipe(
      map(() => [...nodes].filter(({ name }) => name in MODELS)),
      bindEntities(scene, {
        key: (node) => node,
        create: (node) => Object.assign(MODELS[node.name]!(materials), { parent: node }),
        update: noop,
      }),
    )
    .subscribe();
}

function drawLamps({ time, scene, events }: Course, materials: Materials): void {
  const confetti = addParticles(scene, time, LOOKS.confetti);
  CHECKPOINTS.forEach((checkpoint, index) => {
    const position = vector(checkpoint).addInPlaceFromFloats(...LAMP);
    const [dark, lit] = [COLORS.rock, '#fff27a'].map((color) => props.buildLamp(materials, color));
    for (const lamp of [dark!, lit!]) {
      setPose(lamp, { position });
      time.disposed$.subscribe(() => lamp.dispose());
    }
    const light = (isLit: boolean): void => {
      lit!.setEnabled(isLit);
      dark!.setEnabled(!isLit);
    };
    light(index === 0);
    events.on('checkpoint').subscribe((reached) => {
      if (reached !== checkpoint) return;
      light(true);
      burst(confetti, position, 40);
    });
  });
}

function drawSlowZone({ time, scene, zones }: Course, materials: Materials): void {
  const bubble = props.buildBubble(materials);
  bubble.position = vector(SLOW_ZONE.center);
  time.disposed$.subscribe(() => bubble.dispose());

  // The bubble is in its own zone, so it turns slowly, and its motes drift slowly.
  const slowTime = zones.timeOf(bubble);
  slowTime.frames({ name: 'bubble' }).subscribe((frame) => (bubble.rotation.y = frame.time / 2500));
  const motes = addParticles(scene, slowTime, LOOKS.motes);
  motes.emitter = bubble.position;
  motes.emitRate = 60;
}
