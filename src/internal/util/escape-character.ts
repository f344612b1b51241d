/** Writes one UTF-16 unit as an escape that both JSON and JavaScript read. */
export function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
