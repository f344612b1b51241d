import {
  Scalar,
  type AnimationGroup,
  type Scene,
  type TransformNode,
  type Vector3,
} from 'babylonjs';
import { buildFigure, type Track } from './figure';

export interface RunnerView {
  readonly root: TransformNode;
  readonly animations: readonly AnimationGroup[];
  /** Blends from standing, at 0, to running, at 1. */
  stride(effort: number): void;
}

export interface RobotView {
  readonly root: TransformNode;
  readonly walk: AnimationGroup;
  /** Turns the upper body towards a point, for this long. */
  aim(target: Vector3, seconds: number): void;
}

const { sin, cos, max, PI } = Math;

export function buildRunner(scene: Scene): RunnerView {
  const colors = { armor: '#3ee0b0', suit: '#dfe8ff', light: '#0c2a33' };
  const figure = buildFigure(scene, 'runner', colors);
  const pose = (effort: number): Track[] => [
    ...legs(0.95 * effort),
    ['chest', 'rotation.x', (t) => 0.3 * effort + 0.05 * sin(t)],
    ['chest', 'rotation.y', (t) => 0.25 * effort * sin(t)],
    ['armL', 'rotation.x', (t) => -(0.08 + effort) * sin(t)],
    ['armR', 'rotation.x', (t) => (0.08 + effort) * sin(t)],
    ['forearmL', 'rotation.x', () => -0.4 - effort],
    ['forearmR', 'rotation.x', () => -0.4 - effort],
  ];
  const stand = figure.animate('stand', 2, pose(0));
  const run = figure.animate('run', 0.6, pose(1));
  return {
    root: figure.root,
    animations: [stand, run],
    stride(effort) {
      run.weight = effort;
      stand.weight = 1 - effort;
    },
  };
}

export function buildRobot(scene: Scene, name: string): RobotView {
  const colors = { armor: '#ff5d6c', suit: '#5b5478', light: '#ffe9a8' };
  const figure = buildFigure(scene, name, colors, [
    ['forearmR', 'suit', [0.24, 0.6, 0.28], [0, -0.5, 0]], // Gun
    ['forearmR', 'light', [0.14, 0.14, 0.16], [0, -0.85, 0]],
    ['chest', 'suit', [0.46, 0.5, 0.24], [0, 0.42, -0.3]], // Pack
    ['head', 'light', [0.05, 0.36, 0.05], [0.14, 0.54, -0.1]], // Aerial
  ]);
  const walk = figure.animate('walk', 1.2, [
    ...legs(0.45),
    ['armL', 'rotation.x', (t) => -0.4 * sin(t)],
    ['forearmL', 'rotation.x', () => -0.7],
    ['armR', 'rotation.x', (t) => -1.1 + 0.05 * sin(2 * t)],
    ['armR', 'rotation.y', () => -0.35],
    ['forearmR', 'rotation.x', () => -0.45],
  ]);
  const { root, joints } = figure;
  const twist = joints.chest.rotation;
  twist.y = -PI / 2;
  return {
    root,
    walk,
    aim(target, seconds) {
      const bearing = Math.atan2(target.x - root.position.x, target.z - root.position.z);
      const heading = root.rotationQuaternion?.toEulerAngles().y ?? 0;
      twist.y +=
        Scalar.NormalizeRadians(bearing - heading - twist.y) * (1 - Math.exp(-12 * seconds));
    },
  };
}

/** A gait in which the thighs swing this many radians each way. */
function legs(swing: number): Track[] {
  return [
    ['hips', 'position.y', (t) => 1.05 + 0.05 * swing * (cos(2 * t) - 1)],
    ['thighL', 'rotation.x', (t) => swing * (sin(t) - 0.2)],
    ['thighR', 'rotation.x', (t) => swing * (-sin(t) - 0.2)],
    ['shinL', 'rotation.x', (t) => swing * (0.3 + 1.3 * max(0, -cos(t)))],
    ['shinR', 'rotation.x', (t) => swing * (0.3 + 1.3 * max(0, cos(t)))],
  ];
}
