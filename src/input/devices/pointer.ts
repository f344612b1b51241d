import { Observable, type Subscription } from 'rxjs';
import { requireKnownOptions, requireOneOf } from '../../internal/validate';
import {
  type ControlEvent,
  MOUSE_BUTTONS,
  offer,
  POINTER_AXES,
  requireControls,
  watchChoosing,
} from '../controls';
import { asDevice } from './device';
import { isZoom } from './modifiers';
import { listen, type PageElement, requireElement } from './page';
import { onTakeover } from './takeover';
import { isOnDraggable, isOnScroller, isOnWidget, screenControlOf } from './widgets';

export interface PointerOptions {
  /**
   * Controls that the browser should not act on. Controls bound to an action need not be listed.
   */
  preventDefault?: readonly string[];
  /**
   * Whether the mouse's movement and presses count only while the pointer is locked; false by
   * default. A free cursor then turns no camera, and the click that takes the lock fires nothing.
   */
  whileLocked?: boolean;
}

export interface PointerControlEvent extends ControlEvent {
  /** CSS pixels from the element's left edge. */
  readonly x: number;
  /** CSS pixels from the element's top edge. */
  readonly y: number;
  /** For 'Touch': which finger this is, and what it did. */
  readonly finger?: { readonly id: number; readonly phase: 'down' | 'move' | 'up' };
}

type Point = Pick<PointerControlEvent, 'x' | 'y'>;

const PIXELS_PER_LINE = 16;

/**
 * The mouse, pen, fingers and wheel on an element. A drag is followed beyond the element's edge.
 *
 * - 'MouseLeft', 'MouseMiddle', 'MouseRight': 1 or 0.
 * - 'MouseX', 'MouseY', 'Wheel': pixels moved. Right and up are positive.
 * - 'PointerX', 'PointerY': the position, from -1 to 1 across the element. Up is positive.
 * - 'Touch': 1 while any finger is down. Each finger's every change is an event.
 *
 * @example
 * pointer(canvas).pipe(filter((e) => e.control === 'MouseLeft' && e.value === 1), onTick(world));
 */
export function pointer(
  element: PageElement,
  options: PointerOptions = {},
): Observable<PointerControlEvent> {
  const surface = requireElement('pointer', element);
  requireKnownOptions('pointer', options, ['preventDefault', 'whileLocked']);
  const { preventDefault = [], whileLocked = false } = options;
  requireOneOf('pointer', 'whileLocked', whileLocked, [true, false]);
  requireControls('pointer', 'preventDefault', preventDefault);

  const event$ = new Observable<PointerControlEvent>((subscriber) => {
    const view = surface.ownerDocument.defaultView!;
    const buttons = new Set<string>();
    const fingers = new Map<number, Point>();
    /** The controls whose latest press or movement is kept from the browser. */
    const claimed = new Set<string>();
    let mouse: Point = { x: 0, y: 0 };
    let handled: Event | undefined;
    const isChoosing = watchChoosing(subscriber);
    /** Whether the latest press chose a control over a widget, so that its gestures are the game's. */
    let choseOnWidget = false;

    const emit = (control: string, value: number, { timeStamp }: Event, rest = mouse): boolean => {
      const isClaimed = offer(subscriber, { control, value, timeStamp, ...rest }, preventDefault);
      if (isClaimed) claimed.add(control);
      // Windows opens the context menu after the release, so a release changes nothing.
      else if (value !== 0 || !MOUSE_BUTTONS.includes(control)) claimed.delete(control);
      return isClaimed;
    };

    const locate = (event: MouseEvent, announce: boolean): Point => {
      const { left, top, width, height } = boxOf(surface);
      const point = { x: event.clientX - left, y: event.clientY - top };
      if (announce && width && height) {
        emit('PointerX', (2 * point.x) / width - 1, event, point);
        emit('PointerY', 1 - (2 * point.y) / height, event, point);
      }
      return point;
    };

    const setButton = (control: string, isDown: boolean, event: Event): void => {
      if (isDown === buttons.has(control)) return;
      buttons[isDown ? 'add' : 'delete'](control);
      emit(control, Number(isDown), event);
    };

    const setFinger = (
      id: number,
      phase: 'down' | 'move' | 'up',
      at: Point,
      event: Event,
    ): void => {
      if (phase === 'up') fingers.delete(id);
      else fingers.set(id, at);
      const rest = { ...at, finger: { id, phase } };
      emit('Touch', Math.min(fingers.size, 1), event, rest);
    };

    const onFinger = (event: PointerEvent, mayPress: boolean): void => {
      const { pointerId: id, type } = event;
      const last = fingers.get(id);
      if (!last && !(type === 'pointerdown' && mayPress)) return;
      // A cancelled pointer has no position.
      if (type === 'pointercancel') return setFinger(id, 'up', last!, event);
      const [first = id] = fingers.keys();
      const phase = type === 'pointerup' ? 'up' : last ? 'move' : 'down';
      setFinger(id, phase, locate(event, id === first), event);
    };

    const onMouse = (event: PointerEvent, mayPress: boolean): void => {
      const isCancelled = event.type === 'pointercancel';
      if (!isCancelled) mouse = locate(event, true);
      const isInPlay = !whileLocked || !!surface.ownerDocument.pointerLockElement;
      if (isInPlay && event.type === 'pointermove') {
        if (event.movementX) emit('MouseX', event.movementX, event);
        if (event.movementY) emit('MouseY', -event.movementY, event);
      }
      // Only a chord's first button gives a pointerdown. The others come as moves with a `button`.
      MOUSE_BUTTONS.forEach((control, bit) => {
        if (isCancelled || !(event.buttons & (1 << bit))) setButton(control, false, event);
        else if (mayPress && (isInPlay || isChoosing()) && bit === [0, 2, 1][event.button])
          setButton(control, true, event);
      });
    };

    const onPointer = (event: PointerEvent, mayPress: boolean): void => {
      if (event === handled) return;
      handled = event;
      (event.pointerType === 'touch' ? onFinger : onMouse)(event, mayPress);
    };

    for (const type of ['pointerdown', 'pointermove'] as const) {
      listen(subscriber, surface, type, (event) => {
        // An on-screen stick's drag is no touch and no look. The game's own drags are followed below.
        if (event.buttons && screenControlOf(event)) return;
        // A player who chooses a control is still pointing at the "Rebind" button. The left button
        // stays the page's there, so that "Cancel" can be clicked.
        if (type === 'pointerdown') choseOnWidget = event.button > 0 && isChoosing();
        onPointer(event, event.button >= 0 && (choseOnWidget || !isOnWidget(event, surface)));
      });
    }
    for (const type of ['pointermove', 'pointerup', 'pointercancel'] as const) {
      listen(subscriber, view, type, (event) => {
        const isDrag = event.pointerType === 'touch' ? fingers.has(event.pointerId) : buttons.size;
        if (isDrag) onPointer(event, true);
      });
    }

    listen(subscriber, surface, 'wheel', (event) => {
      if (!event.deltaY || isZoom(event) || (isOnWidget(event, surface) && !isChoosing())) return;
      const unit = [1, PIXELS_PER_LINE, boxOf(surface).height][event.deltaMode] ?? 1;
      if (emit('Wheel', -event.deltaY * unit, event, locate(event, false))) event.preventDefault();
    });
    preventBrowserGestures(subscriber, surface, {
      isClaimed: (control) => claimed.has(control),
      isTouching: () => fingers.size > 0,
      coversWidgets: () => choseOnWidget,
    });

    onTakeover(subscriber, view, (event) => {
      for (const control of buttons) setButton(control, false, event);
      for (const [id, at] of fingers) setFinger(id, 'up', at, event);
    });
  });
  return asDevice(event$);
}

/** The root element stands for the viewport, since its own box may be empty or scrolled away. */
function boxOf(surface: HTMLElement): ReturnType<PageElement['getBoundingClientRect']> {
  const { documentElement, defaultView } = surface.ownerDocument;
  if (surface !== documentElement) return surface.getBoundingClientRect();
  return { left: 0, top: 0, width: defaultView!.innerWidth, height: defaultView!.innerHeight };
}

/** The controls that follow a pointer's movement, which ends when the browser takes the pointer. */
const DRAG_CONTROLS = ['MouseLeft', 'MouseX', 'MouseY', ...POINTER_AXES];

interface PointerClaims {
  /** Whether the game kept this control's latest press or movement from the browser. */
  isClaimed(control: string): boolean;
  isTouching(): boolean;
  /** Whether the claims hold on fields, buttons and links too. */
  coversWidgets(): boolean;
}

/**
 * Keeps the browser's own gestures from taking a pointer that the game uses: the context menu, the
 * drag of an image or a selection, the middle button's autoscroll, and the pan of a finger or a
 * pen.
 */
function preventBrowserGestures(
  owner: Subscription,
  surface: HTMLElement,
  claims: PointerClaims,
): void {
  const claimsAny = (...controls: string[]): boolean =>
    controls.some((control) => claims.isClaimed(control));
  const preventIf = <Type extends 'contextmenu' | 'dragstart' | 'mousedown' | 'touchmove'>(
    type: Type,
    isClaimed: (event: WindowEventMap[Type]) => boolean,
  ): void =>
    listen(owner, surface, type, (event) => {
      const isForWidget = isOnWidget(event, surface) && !claims.coversWidgets();
      if (event.cancelable && !isForWidget && isClaimed(event)) event.preventDefault();
    });

  preventIf('dragstart', (event) => claimsAny(...DRAG_CONTROLS) && !isOnDraggable(event));
  preventIf('mousedown', ({ button }) => button === 1 && claimsAny('MouseMiddle'));
  // A finger that rests opens the context menu too.
  preventIf(
    'contextmenu',
    () => claimsAny('MouseRight') || (claims.isTouching() && claimsAny('Touch', ...POINTER_AXES)),
  );
  preventIf('touchmove', (event) => {
    if (claims.isTouching() && claimsAny('Touch')) return true;
    // A touch without a finger is a pen, which counts as a mouse.
    const controls = claims.isTouching() ? POINTER_AXES : DRAG_CONTROLS;
    return claimsAny(...controls) && !isOnScroller(event, surface);
  });
}
