/** The text of a demo.json. */
export function facts(changes: Record<string, unknown> = {}): string {
  return JSON.stringify({
    order: 1,
    title: 'Lab',
    sentence: 'A lab.',
    controls: {},
    sources: ['main.ts'],
    needsServer: false,
    ...changes,
  });
}
