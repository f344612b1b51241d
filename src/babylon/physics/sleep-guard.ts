import { isAwake, partsOf, type World } from '../havok';

/** Four substeps at 60 Hz are just longer than this, so such a world still sleeps. */
const SHORT_STEP_SECONDS = 0.004;

/** Havok puts a body to sleep after about 20 idle steps. This is well within that. */
const STEPS_BETWEEN_WAKINGS = 4;

/**
 * In very short steps a flying body gets nowhere, and Havok puts it to sleep in mid-air. This
 * returns a guard, to be told the length of each substep. While substeps are short, the guard keeps
 * restarting Havok's count of idle steps for every body that is awake. It does not touch a body's
 * activation control, which Havok cannot be asked for and so could not be put back.
 */
export function sleepGuard({ plugin, bodies }: World): (seconds: number) => void {
  const havok = plugin._hknp;
  let shortSteps = 0;

  return (seconds) => {
    if (seconds >= SHORT_STEP_SECONDS || shortSteps++ % STEPS_BETWEEN_WAKINGS !== 0) return;
    for (const body of bodies) {
      for (const { hpBodyId: id } of partsOf(body)) {
        if (isAwake(havok, id)) havok.HP_Body_SetActivationState(id, havok.ActivationState.ACTIVE);
      }
    }
  };
}
