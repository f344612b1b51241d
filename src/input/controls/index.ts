// The vocabulary that devices and actions share: control events (start at control-event.ts), the
// controls' names and labels, chords (control-pattern.ts), and the claims that keep a bound control
// from the browser.

export {
  announcedClaims,
  announcing,
  claim,
  type ClaimKind,
  collectClaims,
  EVERY_CONTROL,
  offer,
  requireControls,
  watchChoosing,
} from './claim';
export { ClaimList } from './claim-list';
export { type ControlEvent, isRelative } from './control-event';
export { controlLabels } from './control-labels';
export {
  isDeviceAxis,
  isDeviceButton,
  isPointing,
  MODIFIER_KEYS,
  modifierWordOf,
  MOUSE_BUTTONS,
  padAxis,
  padButton,
  POINTER_AXES,
  rawPadAxis,
} from './control-names';
export {
  completedChords,
  type ControlPattern,
  directionOf,
  DOWN_VALUE,
  parseControl,
  valueFor,
} from './control-pattern';
export { refuseNearMiss } from './near-miss';
