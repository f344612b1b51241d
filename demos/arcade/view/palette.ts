export const COLORS = {
  space: '#05060f',
  ship: '#3ee0ff',
  wingman: '#f4f7ff',
  shot: '#ffe9a0',
  gem: '#5dffa8',
  drone: '#ff4d8d',
  dart: '#ffa53d',
  brute: '#a678ff',
};
