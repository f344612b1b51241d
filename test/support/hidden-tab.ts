import { vi } from 'vitest';

/** Stubs `document`, and gives a way to hide and show it. `vi.unstubAllGlobals` puts it back. */
export function stageTab(): (hidden: boolean) => void {
  const page = Object.assign(new EventTarget(), { hidden: false });
  vi.stubGlobal('document', page);
  return (hidden) => {
    page.hidden = hidden;
    page.dispatchEvent(new Event('visibilitychange'));
  };
}
