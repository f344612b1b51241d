// XXH32 with its four lanes in one vector. ../hash-scalar.ts says what is hashed.
const PRIME_1: u32 = 0x9e3779b1;
const PRIME_2: u32 = 0x85ebca77;
const PRIME_3: u32 = 0xc2b2ae3d;
const PRIME_4: u32 = 0x27d4eb2f;
const PRIME_5: u32 = 0x165667b1;

export function hashRun(start: usize, length: usize, seed: u32): u32 {
  const quarter = (length >>> 6) * 16;
  const second = start + quarter;
  const third = second + quarter;
  const fourth = third + quarter;
  const end = start + length;

  let a = firstLanes(0);
  let b = a;
  let c = a;
  let d = a;
  for (let at: usize = 0; at < quarter; at += 16) {
    a = round(a, v128.load(start + at));
    b = round(b, v128.load(second + at));
    c = round(c, v128.load(third + at));
    d = round(d, v128.load(fourth + at));
  }
  let rest = fourth + quarter;
  for (; rest + 16 <= end; rest += 16) d = round(d, v128.load(rest));

  const digests = i32x4(
    avalanche(merge(a, quarter)),
    avalanche(merge(b, quarter)),
    avalanche(merge(c, quarter)),
    avalanche(addTail(merge(d, end - fourth), rest, end)),
  );
  return avalanche(merge(round(firstLanes(seed), digests), 16));
}

function firstLanes(seed: u32): v128 {
  return i32x4(seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1);
}

function round(lanes: v128, stripe: v128): v128 {
  const sum = i32x4.add(lanes, i32x4.mul(stripe, i32x4.splat(PRIME_2)));
  return i32x4.mul(v128.or(i32x4.shl(sum, 13), i32x4.shr_u(sum, 19)), i32x4.splat(PRIME_1));
}

/**
 * Merges the lanes into one word. Input shorter than a stripe uses no lanes, and its seed here is
 * always 0.
 */
function merge(lanes: v128, length: usize): u32 {
  const joined =
    rotl<u32>(i32x4.extract_lane(lanes, 0), 1) +
    rotl<u32>(i32x4.extract_lane(lanes, 1), 7) +
    rotl<u32>(i32x4.extract_lane(lanes, 2), 12) +
    rotl<u32>(i32x4.extract_lane(lanes, 3), 18);
  return (length < 16 ? PRIME_5 : joined) + u32(length);
}

function addTail(hash: u32, at: usize, end: usize): u32 {
  for (; at + 4 <= end; at += 4) hash = rotl<u32>(hash + load<u32>(at) * PRIME_3, 17) * PRIME_4;
  for (; at < end; at++) hash = rotl<u32>(hash + u32(load<u8>(at)) * PRIME_5, 11) * PRIME_1;
  return hash;
}

function avalanche(hash: u32): u32 {
  hash = (hash ^ (hash >>> 15)) * PRIME_2;
  hash = (hash ^ (hash >>> 13)) * PRIME_3;
  return hash ^ (hash >>> 16);
}
