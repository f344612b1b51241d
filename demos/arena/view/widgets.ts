import { defer, finalize, merge, type Observable } from 'rxjs';
import { type ControlEvent, screenButton, screenStick } from 'tickstream';

export function make(tag: string, className = '', ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** Two sticks and a button, laid over the canvas while subscribed. Only touch screens show them. */
export function touchControls(canvas: HTMLElement): Observable<ControlEvent> {
  return defer(() => {
    const [move, aim] = [make('div', 'stick move'), make('div', 'stick aim')];
    const jump = make('button', 'jump', 'Jump');
    const layer = make('div', 'arena-touch', move, aim, jump);
    canvas.after(layer);
    return merge(
      screenStick(move, { x: 'ScreenX', y: 'ScreenY' }),
      screenStick(aim, { x: 'ScreenAimX', y: 'ScreenAimY' }),
      screenButton(jump, 'ScreenJump'),
    ).pipe(finalize(() => layer.remove()));
  });
}
