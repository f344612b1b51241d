export { announcedClaims, announcing, claim, offer, requireControls } from './claim';
export { type ControlEvent, isRelative } from './control-event';
export { MOUSE_BUTTONS, padAxis, padButton, POINTER_AXES, rawPadAxis } from './control-names';
export { refuseNearMiss } from './near-miss';
