// The vocabulary that devices and actions share: control events (start at control-event.ts), the
// controls' names, and the claims that keep a bound control from the browser.

export { announcedClaims, announcing, claim, offer, requireControls } from './claim';
export { type ControlEvent, isRelative } from './control-event';
export { MOUSE_BUTTONS, padAxis, padButton, POINTER_AXES, rawPadAxis } from './control-names';
export { refuseNearMiss } from './near-miss';
