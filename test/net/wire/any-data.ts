import fc from 'fast-check';

export const TYPED_ARRAYS = [
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
  BigUint64Array,
  BigInt64Array,
];

export const AWKWARD_TEXTS = [
  '',
  '__proto__',
  'constructor',
  'toString',
  '1000',
  '\0table',
  '\x01',
  '\x01"a"',
  '\ud800',
  '\udc00\ud800',
  '😀é',
  `${'long '.repeat(60)}\udfff`,
  `\ufeff${'long '.repeat(60)}`,
];

const text = fc.oneof(fc.constantFrom('id', 'x', '0', ...AWKWARD_TEXTS), fc.string());

const typedArray = fc
  .tuple(fc.constantFrom(...TYPED_ARRAYS), fc.uint8Array({ maxLength: 80, size: 'max' }))
  .map(([Kind, bytes]) => {
    const length = bytes.length - (bytes.length % Kind.BYTES_PER_ELEMENT);
    return new Kind(bytes.slice(0, length).buffer);
  });

const leaf = fc.oneof(
  fc.constantFrom(null, true, false, 0, 1, 2),
  fc.double({ noNaN: true }),
  fc.maxSafeInteger(),
  text,
  typedArray,
);

export const anyData = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc.array(tie('data'), { maxLength: 7 }),
    fc
      .array(fc.tuple(text, fc.option(tie('data'), { nil: undefined })), { maxLength: 5 })
      .map(Object.fromEntries),
  ),
})).data;

/** A text that is the same only for the same kinds, bits and order of keys. */
export function spell(value: unknown): string {
  if (Object.is(value, -0)) return '-0';
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || !value) return String(value);
  if (Array.isArray(value)) return `[${value.map(spell).join()}]`;
  const { name } = Object.getPrototypeOf(value).constructor;
  if (!ArrayBuffer.isView(value)) return name + spell(Object.entries(value));
  return `${name}(${new Uint8Array(value.buffer, value.byteOffset, value.byteLength).join()})`;
}

/** Functions that overwrite, add or drop a few bytes of a copy. */
export const anyDamage = fc
  .array(fc.tuple(fc.nat(), fc.nat(2), fc.uint8Array({ maxLength: 2 })), {
    minLength: 1,
    maxLength: 3,
  })
  .map((splices) => (bytes: Uint8Array) => {
    const copy = [...bytes];
    for (const [at, count, added] of splices) copy.splice(at % (copy.length + 1), count, ...added);
    return Uint8Array.from(copy);
  });

export function nest(depth: number, core: unknown): unknown {
  if (!depth) return core;
  return depth % 2 ? [nest(depth - 1, core)] : { in: nest(depth - 1, core) };
}
