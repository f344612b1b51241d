type KeyHandlers = Readonly<Record<string, (event: KeyboardEvent) => void>>;

const handlersByControl = /* @__PURE__ */ new WeakMap<EventTarget, KeyHandlers>();

/**
 * Gives a control of the overlay its keys, by `KeyboardEvent.key`. The overlay calls the handlers
 * before the game can hear those keys.
 */
export function onKeys(control: HTMLElement, handlers: KeyHandlers): void {
  handlersByControl.set(control, handlers);
}

/** What the focused control does with a key, if anything. Shortcuts are left to the browser. */
export function keyHandlerOf(event: KeyboardEvent): KeyHandlers[string] | undefined {
  const [focused] = event.composedPath();
  if (!focused || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  return handlersByControl.get(focused)?.[event.key];
}
