/** The time between refreshes of the overlay's text. */
export const REFRESH_MS = 250;

/** Makes an element. Strings among its children become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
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
  const element = make('button', { type: 'button' }, label);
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
  return make('details', { open: '' }, make('summary', {}, title), ...children);
}

/** Leaves equal text alone, so that a selection survives. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Keeps one row for each item. Rows that stay are not moved, which would take their focus. */
export function keepRows<Item>(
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
        list.insertBefore(row.element, list.children[i] ?? null);
      }
      row.update();
    });
  };
}

/** Clears a canvas and fits it to the screen's pixels. `paint` works in CSS pixels. */
export function repaint(
  canvas: HTMLCanvasElement,
  paint: (pen: CanvasRenderingContext2D, width: number, height: number) => void,
): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext('2d');
  if (!pen || !width) return;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across) canvas.width = across!;
  if (canvas.height !== down) canvas.height = down!;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = '10px ui-monospace, Menlo, Consolas, monospace';
  paint(pen, width, height);
}
