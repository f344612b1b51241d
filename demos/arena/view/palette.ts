/** By seat. */
export const TEAMS = [
  { name: 'Cyan', color: '#3ee0ff' },
  { name: 'Pink', color: '#ff4d8d' },
  { name: 'Amber', color: '#ffb43d' },
  { name: 'Lime', color: '#9bf05a' },
] as const;

export const COLORS = { night: '#0b1020', floor: '#1a2248', edge: '#8fa8ff', block: '#3d4c94' };
