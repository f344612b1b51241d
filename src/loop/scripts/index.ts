// Scripts: cutscenes and attack patterns, made of steps that RxJS's operators join. Start at
// script.ts. steps.ts has the four steps, and step-runner.ts runs them in the script's slot.
export { script } from './script';
export type { ScriptSteps, TweenStepOptions } from './steps';
