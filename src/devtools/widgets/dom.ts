/** The time between refreshes of the overlay's text. */
export const REFRESH_MS = 250;

/** Makes an element. Strings among its children become text, never markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function button(label: string, press: () => void): HTMLButtonElement {
  const element = createElement('button', { type: 'button' }, label);
  element.addEventListener('click', press);
  // Browsers make no click of a tap while another finger is down, as on the game's stick.
  element.addEventListener('touchend', (event) => {
    if (event.touches.length === 0 || !event.cancelable) return;
    event.preventDefault();
    press();
  });
  return element;
}

export function section(title: string, ...children: Node[]): HTMLElement {
  return createElement('details', { open: '' }, createElement('summary', {}, title), ...children);
}

/** Sets an element's text. Unchanged text is left alone, so that the user's selection survives. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that keeps one row in `list` for each item. Rows that stay in order are never
 * moved, because a moved row loses the focus.
 */
export function keyedRows<Item>(
  list: HTMLElement,
  create: (item: Item) => { element: HTMLElement; update(): void },
): (items: readonly Item[]) => void {
  const rows = new Map<Item, ReturnType<typeof create>>();
  return (items) => {
    const wanted = new Set(items);
    for (const [item, { element }] of rows) {
      if (wanted.has(item)) continue;
      rows.delete(item);
      if (element.matches(':focus-within')) {
        list.closest('details')?.querySelector('summary')?.focus();
      }
      element.remove();
    }
    items.forEach((item, i) => {
      let row = rows.get(item);
      if (!row) {
        rows.set(item, (row = create(item)));
      }
      const there = list.children[i] ?? null;
      if (there !== row.element) list.insertBefore(row.element, there);
      row.update();
    });
  };
}

/** Clears a canvas and fits it to the screen's pixels. `paint` works in CSS pixels. */
export function repaint(
  canvas: HTMLCanvasElement,
  paint: (context: CanvasRenderingContext2D, width: number, height: number) => void,
): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext('2d');
  if (!context || !width) return;
  const [pixelWidth, pixelHeight] = [width, height].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== pixelWidth) canvas.width = pixelWidth!;
  if (canvas.height !== pixelHeight) canvas.height = pixelHeight!;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = '10px ui-monospace, Menlo, Consolas, monospace';
  paint(context, width, height);
}
