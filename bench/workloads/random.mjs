/** `count` whole numbers from 0 up to but not including `limit`, the same in every run. */
export function randomIntegers(count, limit) {
  let state = 1;
  return Array.from({ length: count }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  });
}
