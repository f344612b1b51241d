import { merge } from 'rxjs';
import * as tickstream from 'tickstream';

const { keyboard, pointer, screenButton, screenStick } = tickstream;

document.querySelector('canvas')!.remove();
document.head.insertAdjacentHTML(
  'beforeend',
  `<meta name="viewport" content="width=device-width" />
  <style>
    body { margin: 0; height: 5000px; background: linear-gradient(90deg, #246, #cde) }
    #stick, #jump, #dash { position: fixed; top: 200px }
    #stick { left: 40px; width: 120px } #jump { left: 200px } #dash { left: 290px }
  </style>`,
);
document.body.insertAdjacentHTML(
  'afterbegin',
  `<input /><iframe></iframe><p>Some text to select</p>
  <div id="stick"></div><button id="jump">Jump</button>
  <div id="dash" style="touch-action: pan-x; opacity: 0.9">Dash</div>`,
);
const byId = (id: string) => document.getElementById(id)!;
const htmlBefore = document.body.innerHTML;

const controls$ = merge(
  screenStick(byId('stick'), { x: 'X', y: 'Y' }),
  screenButton(byId('jump'), 'Jump'),
  screenButton(byId('dash'), 'Dash'),
);
const events: tickstream.ControlEvent[] = [];
const subscription = merge(pointer(document.documentElement), keyboard(), controls$).subscribe(
  (event) => events.push(event),
);

const game = { tickstream, controls$, events, subscription, htmlBefore };
Object.assign(window, { game });

export type Game = typeof game;
