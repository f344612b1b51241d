/** The page's first match for `selector`, which must exist and be a `type`. */
export function element<T extends Element>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} at "${selector}"`);
  return found;
}

/** An observer that shows each text in the `<output>` with this id. */
export function readout(id: string): (text: string) => void {
  const output = element(`#${id}`, HTMLOutputElement);
  return (text) => {
    if (output.value !== text) output.value = text;
  };
}
