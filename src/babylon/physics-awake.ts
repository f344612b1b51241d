import type { Subscription } from 'rxjs';
import {
  DYNAMIC,
  type HavokBody,
  indicesOf,
  type Part,
  type Parts,
  type World,
} from './physics-havok';
import { intercept } from './physics-intercept';

/** From Babylon's `PhysicsActivationControl`. */
const SIMULATION_CONTROLLED = 0;
const ALWAYS_ACTIVE = 1;

/** In seconds. Four substeps at 60 Hz are just longer, so such a world still sleeps. */
const SHORT_STEP = 0.004;

/**
 * In very short steps a flying body gets nowhere, and Havok puts it to sleep in mid-air. This
 * returns a guard, to be told the substep's length before each step. While that is short, what is
 * awake stays awake, unless its user has taken control of its sleep.
 */
export function sleepGuard(
  { plugin, bodies }: World,
  lifetime: Subscription,
): (seconds: number) => void {
  const setControl = plugin.setActivationControl.bind(plugin);
  const { _hknp: havok } = plugin;
  /** Havok cannot be asked for a body's setting, so we note those that are made. */
  const controlled = new WeakSet<Part>();
  const held = new Set<Part>();

  const hold = (body: HavokBody, index: number): void => {
    const part = body._pluginDataInstances[index] ?? body._pluginData;
    if (held.has(part) || controlled.has(part) || body.getMotionType(index) !== DYNAMIC) return;
    if (havok.HP_Body_GetActivationState(part.hpBodyId)[1] !== havok.ActivationState.ACTIVE) return;
    setControl(alone(part), ALWAYS_ACTIVE);
    held.add(part);
  };
  const release = (only?: Parts): void => {
    const parts = only ? [only._pluginData, ...only._pluginDataInstances] : held;
    for (const part of parts) {
      if (!held.delete(part)) continue;
      setControl(alone(part), SIMULATION_CONTROLLED);
      // Havok has gone on counting it as idle, and would put it to sleep in the next step.
      havok.HP_Body_SetActivationState(part.hpBodyId, havok.ActivationState.ACTIVE);
    }
  };

  lifetime.add(
    intercept(plugin, 'setActivationControl', (original, body, control) => {
      release(body);
      if (control === SIMULATION_CONTROLLED) controlled.delete(body._pluginData);
      else controlled.add(body._pluginData);
      original(body, control);
    }),
  );
  for (const name of ['updateBodyInstances', 'removeBody'] as const) {
    lifetime.add(
      intercept(plugin, name, (original, ...args) => {
        release(args[0]);
        Reflect.apply(original, plugin, args);
      }),
    );
  }
  lifetime.add(() => release());

  return (seconds) => {
    if (seconds >= SHORT_STEP) return release();
    for (const body of bodies) for (const index of indicesOf(body)) hold(body, index);
  };
}

/** Passes a part off as a body. Given the real body, Babylon would miss its thin instances. */
function alone(part: Part): Parts {
  return { _pluginData: part, _pluginDataInstances: [] };
}
