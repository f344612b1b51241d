import type { Actions, BoundControl, ButtonBinding } from 'tickstream';

export declare const menu: HTMLElement;
export declare const defaults: { jump: ButtonBinding };
export declare const actions: Actions<typeof defaults>;
export declare const place: BoundControl<'jump'>;
export declare function closeMenu(): void;
