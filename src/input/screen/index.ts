// A stick and buttons on the screen, as devices. Start at screen-stick.ts or screen-button.ts.
// fingers.ts follows the pointers that are down on an element, and styles.ts dresses the element.

export { screenButton } from './screen-button';
export { screenStick } from './screen-stick';
export type { ScreenControlOptions } from './styles';
