import { NEVER } from 'rxjs';
import { createLoop, createZones } from 'tickstream';

/** Flies things through a turned box and a moving sphere, and returns where they end up. */
export default function fly(): number[] {
  const loop = createLoop({ clock: NEVER, hz: 60 });
  const zones = createZones(loop);
  const things = Array.from({ length: 20 }, (_, i) => ({
    position: { x: -6, y: i / 7 - 1, z: i / 3 - 3 },
  }));
  const rotation = { x: 0.1, y: 0.7, z: -0.3, w: 0.6 };
  const size = { x: 1, y: 3, z: 2 };
  zones.add({ center: { x: 0, y: 0, z: 0 }, size, rotation, edge: 2.3, scale: 0.13 });
  zones.add({ center: things[0]!, radius: 0.7, edge: 4.1, scale: 1.9 });
  for (const thing of things) {
    zones.timeOf(thing).tick$.subscribe(({ deltaSeconds }) => (thing.position.x += deltaSeconds));
  }
  loop.advance(900);
  loop.dispose();
  return things.map(({ position }) => position.x);
}
