// Shift, Control, Alt, AltGr and Meta. Every key and mouse event says which of them are down.

const MODIFIERS = ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta'];

/**
 * The modifier that this keydown switches on, if any. The event's `key` counts before its `code`,
 * since a player may have made Caps Lock a Control key.
 */
export function modifierOf(event: KeyboardEvent): string | undefined {
  return [event.key, event.code.replace(/Left$|Right$/, '')].find(
    (name) => MODIFIERS.includes(name) && event.getModifierState(name),
  );
}

/** Whether an event proves that no key for this modifier is down. */
export function isModifierUp(event: KeyboardEvent | MouseEvent, modifier: string): boolean {
  if (event.getModifierState(modifier)) return false;
  // Browsers report AltGr as itself, or as Control or Alt. While it is down they may hide those
  // two.
  if (modifier === 'AltGraph') return !event.altKey && !event.ctrlKey;
  return !((modifier === 'Control' || modifier === 'Alt') && event.getModifierState('AltGraph'));
}

/** The modifiers that an event shows to be down. Under AltGr, Control and Alt may be false reports. */
export function plainModifiersOf(event: KeyboardEvent): string[] {
  if (event.getModifierState('AltGraph')) return [];
  return MODIFIERS.filter((name) => event.getModifierState(name));
}

/** The modifiers that make this event one of the browser's shortcuts. */
export function shortcutModifiersOf(event: KeyboardEvent | MouseEvent): string[] {
  return ['Control', 'Alt', 'Meta'].filter((name) => event.getModifierState(name));
}

// Wheel events whose modifiers are bound in the game. The keyboard adds them, since it knows the
// bound modifiers, and the pointer reads them.
const gameChords = /* @__PURE__ */ new WeakSet<Event>();

/** Notes that the modifiers of this wheel event are the game's own controls, such as "crouch". */
export function markGameChord(event: WheelEvent): void {
  gameChords.add(event);
}

/** Whether a wheel event zooms the page, as the wheel or a pinch does with Control or Meta. */
export function isZoom(event: WheelEvent): boolean {
  return (event.ctrlKey || event.metaKey) && !gameChords.has(event);
}
