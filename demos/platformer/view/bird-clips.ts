// Tock's animation groups, which a real game would load with its model.
import { Animation, AnimationGroup } from 'babylonjs';
import { type Swing, SWINGS } from '../rules/moves';
import { type Bird, HIP_HEIGHT_M, type Joint } from './bird';

export type Move = 'idle' | 'run' | 'jump' | 'dash' | Swing;

/** Every clip sets every channel, so that any two can be blended. */
const REST = {
  'body position.y': HIP_HEIGHT_M,
  'body rotation.x': 0,
  'body rotation.y': 0,
  'body rotation.z': 0,
  'head rotation.x': 0,
  'head rotation.y': 0,
  'wing rotation.z': -0.2,
  'mallet rotation.x': -3.5, // Over the shoulder.
  'mallet rotation.y': 0,
  'mallet rotation.z': 0.35,
  'legL rotation.x': 0,
  'legR rotation.x': 0,
};

/** A clip's length, and its channels' values at even steps through it. */
type Clip = [milliseconds: number, keys: Partial<Record<keyof typeof REST, number[]>>];

const hips = (...lifts: number[]): number[] => lifts.map((lift) => HIP_HEIGHT_M + lift);
const LUNGE = { 'legL rotation.x': [-0.5], 'legR rotation.x': [0.5] };

const CLIPS: Record<Move, Clip> = {
  idle: [
    2400,
    {
      'body position.y': hips(0, -0.04, 0, -0.04, 0),
      'head rotation.y': [0, 0.6, 0.6, 0, -0.6, -0.6, 0],
      'wing rotation.z': [-0.2, -0.35, -0.2, -0.35, -0.2],
    },
  ],
  run: [
    400,
    {
      'body position.y': hips(-0.03, 0.08, -0.03, 0.08, -0.03),
      'body rotation.x': [0.3],
      'body rotation.z': [0.1, 0, -0.1, 0, 0.1],
      'head rotation.x': [-0.35, -0.1, -0.35, -0.1, -0.35],
      'wing rotation.z': [-0.6, -1, -0.6, -1, -0.6],
      'legL rotation.x': [1.1, 0, -1.1, 0, 1.1],
      'legR rotation.x': [-1.1, 0, 1.1, 0, -1.1],
    },
  ],
  jump: [
    240,
    {
      'body rotation.x': [-0.15],
      'wing rotation.z': [-1, -2.3, -1],
      'mallet rotation.z': [0.8, 1, 0.8],
      'legL rotation.x': [-0.8],
      'legR rotation.x': [0.7],
    },
  ],
  dash: [
    200,
    {
      'body rotation.x': [1.1],
      'head rotation.x': [-1],
      'wing rotation.z': [-1.5],
      'mallet rotation.x': [-0.2],
      'legL rotation.x': [1.5],
      'legR rotation.x': [1.3],
    },
  ],
  forehand: [
    SWINGS.forehand.duration,
    {
      ...LUNGE,
      'body rotation.y': [0.9, 0.7, -0.9, -1.1, -0.9],
      'mallet rotation.x': [-1.6],
      'mallet rotation.y': [1, 0.8, -0.5, -0.7, -0.6],
      'mallet rotation.z': [0],
    },
  ],
  backhand: [
    SWINGS.backhand.duration,
    {
      ...LUNGE,
      'body rotation.y': [-1.1, -0.9, 0.7, 1.1, 0.9],
      'mallet rotation.x': [-1.6],
      'mallet rotation.y': [-0.7, -0.6, 0.5, 0.9, 0.8],
      'mallet rotation.z': [0],
    },
  ],
  smash: [
    SWINGS.smash.duration,
    {
      ...LUNGE,
      'body position.y': hips(0, 0.35, 0.4, -0.15, -0.15, -0.1, 0),
      'body rotation.x': [0, -0.5, -0.5, 0.6, 0.6, 0.5, 0.2],
      'wing rotation.z': [-0.5, -2, -2, -0.6, -0.4, -0.3, -0.2],
      'mallet rotation.x': [-3, -3.8, -3.6, -1.8, -1.8, -1.8, -2.4],
      'mallet rotation.y': [-0.25],
      'mallet rotation.z': [0],
    },
  ],
};

const FPS = 60;

export function buildClips({ root, joints }: Bird): Record<Move, AnimationGroup> {
  const groups = Object.entries(CLIPS).map(([move, [milliseconds, keys]]) => {
    const group = new AnimationGroup(`${root.name} ${move}`, root.getScene());
    for (const [channel, rest] of Object.entries(REST)) {
      const [joint, property] = channel.split(' ') as [Joint, string];
      const given = keys[channel as keyof typeof REST] ?? [rest];
      const values = given.length > 1 ? given : [...given, ...given];
      const framesPerKey = (FPS * milliseconds) / 1000 / (values.length - 1);
      const animation = new Animation(channel, property, FPS, Animation.ANIMATIONTYPE_FLOAT);
      animation.setKeys(values.map((value, index) => ({ frame: index * framesPerKey, value })));
      group.addTargetedAnimation(animation, joints[joint]);
    }
    root.onDisposeObservable.addOnce(() => group.dispose());
    return [move, group];
  });
  return Object.fromEntries(groups);
}
