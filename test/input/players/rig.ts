import { mergeMap, Subject, takeUntil } from 'rxjs';
import {
  button,
  type ControlEvent,
  createLocalPlayers,
  type LocalPlayersOptions,
  stick,
  withActions,
} from 'tickstream';
import { vi } from 'vitest';
import { startLoop } from '../../support/loops';

const PAD_STICK = { x: 'PadLeftX', y: 'PadLeftY' };

export const first = {
  jump: button(['Space', 'PadA', 'Touch', 'MouseLeft', 'ScreenJump']),
  pause: button(['Escape', 'PadStart']),
  move: stick([{ up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' }, PAD_STICK]),
};
export const second = {
  ...first,
  jump: button(['Enter', 'PadA']),
  move: stick([
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    PAD_STICK,
  ]),
};

/** Three seats, of which two share the keyboard, on a loop with a step of 10 ms. */
export function rig(options: LocalPlayersOptions = {}, seats = [first, second, first]) {
  const { clock, loop, tick } = startLoop();
  const input = new Subject<ControlEvent>();
  const players = createLocalPlayers(loop, seats, { input, ...options });
  const presses: string[] = [];
  players.join$
    .pipe(
      mergeMap(({ seat, actions, left$ }) =>
        loop.tick$.pipe(
          withActions(actions),
          mergeMap(([, state]) =>
            (['jump', 'pause'] as const)
              .filter((name) => state[name].pressed)
              .map((name) => `${seat} ${name}`),
          ),
          takeUntil(left$),
        ),
      ),
    )
    .subscribe({ next: (press) => presses.push(press), error: () => presses.push('error') });

  /** Sets these controls, and runs a tick. */
  const send = (values: Record<string, number>) => {
    for (const [control, value] of Object.entries(values)) input.next({ control, value });
    tick();
  };
  /** Taps each control in turn, and gives the presses that the players' actions have had. */
  const tap = (...controls: string[]) => {
    for (const control of controls) for (const value of [1, 0]) send({ [control]: value });
    return presses.splice(0);
  };
  /** Each player as 'seat:pad', with a '!' while they are not connected. */
  const roster = () =>
    players.current.map(
      ({ seat, pad, connected }) => `${seat}:${pad ?? '-'}${connected ? '' : '!'}`,
    );
  return { clock, loop, tick, input, players, send, tap, roster };
}

/** A stand-in for one of `navigator.getGamepads()`, with motors that note their commands. */
export function fakePad(index: number, id = 'pad') {
  const commands: string[] = [];
  const note = async (command: string) => void commands.push(command);
  return {
    index,
    id,
    mapping: 'standard',
    connected: true,
    buttons: Array.from({ length: 17 }, () => ({ value: 0, pressed: false })),
    axes: [0, 0, 0, 0],
    commands,
    vibrationActuator: {
      playEffect: (_: string, { strongMagnitude, weakMagnitude }: GamepadEffectParameters) =>
        note(`${strongMagnitude} ${weakMagnitude}`),
      reset: () => note('stop'),
    },
  };
}

/** Makes the returned list the browser's pads. */
export function plugIn(...pads: ReturnType<typeof fakePad>[]) {
  vi.stubGlobal('navigator', { getGamepads: () => pads });
  return pads;
}
