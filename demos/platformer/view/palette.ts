/** A late afternoon above the clouds. */
export const COLORS = {
  zenith: '#3f7fb8',
  sky: '#9fcfd8',
  haze: '#ffdcbc',
  cloud: '#fff6ea',
  lawn: '#7ccba0',
  lawnLight: '#8fd8ab',
  leaf: '#f58f8a',
  leafLight: '#ffb9a0',
  stone: '#fbeed6',
  clay: '#d9825f',
  clayLight: '#e08d68',
  rock: '#9a5a6e',
  wood: '#c98a4b',
  brass: '#ffc23d',
  bronze: '#c9862e',
  ink: '#33264d',
  slow: '#46d7ff',
  rewind: '#b07bff',
  teal: '#1f8f9a',
  danger: '#ff3d5a',
  white: '#ffffff',
};

/** Each player's paint. */
export const PLUMAGE = ['#ff7a2e', '#d6409f'];
