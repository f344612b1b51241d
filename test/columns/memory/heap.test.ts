import fc from 'fast-check';
import { createHeap, createTable } from 'tickstream/columns';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { type Block, requireHeap } from '../../../src/columns/memory/heap';

const PAGE = 65_536;
const onePage = () => requireHeap('test', createHeap({ megabytes: 1 / 16, simd: false }));

afterEach(() => vi.unstubAllGlobals());

describe('createHeap', () => {
  it('is 64 megabytes of shared WebAssembly memory by default', () => {
    const { size, free, shared, simd } = createHeap();
    expect([size, free, shared, simd]).toEqual([2 ** 26, 2 ** 26, true, true]);
  });

  it.each([
    [true, true],
    [true, false],
    [false, true],
    [false, false],
  ])('honours shared: %s and simd: %s', (shared, simd) => {
    const { buffer, memory } = requireHeap('test', createHeap({ megabytes: 0.01, shared, simd }));
    expect(buffer).toBeInstanceOf(shared ? SharedArrayBuffer : ArrayBuffer);
    expect(buffer.byteLength).toBe(PAGE);
    expect(memory?.buffer).toBe(simd ? buffer : undefined);
  });

  it('is not shared in a page that is not isolated, and says why if it must be', () => {
    vi.stubGlobal('crossOriginIsolated', false);
    expect(createHeap({ megabytes: 1 }).shared).toBe(false);
    expect(() => createHeap({ shared: true })).toThrow('not cross-origin isolated');
  });

  it('explains a memory that cannot be allocated', () => {
    vi.stubGlobal('WebAssembly', {
      Module: WebAssembly.Module,
      Memory: function () {
        throw new RangeError('could not allocate memory');
      },
    });
    expect(() => createHeap()).toThrow(/^createHeap: could not allocate 64 megabytes.*share one/);
  });

  it.each([
    [{ megabytes: 0 }, 'megabytes must be a positive number, got 0'],
    [{ megabytes: 4096 }, 'megabytes must be at most 2048, got 4096'],
    [{ shared: 1 }, 'shared must be one of true, false, got 1'],
    [{ simd: 'no' }, 'simd must be one of true, false, got "no"'],
    [64, 'options must be an object, got 64'],
  ])('refuses %j', (options, message) => {
    expect(() => createHeap(options as never)).toThrow(`createHeap: ${message}`);
  });
});

describe("a heap's space", () => {
  it('is aligned, zeroed, never lent twice, and refused only when no gap fits', () => {
    const step = fc.oneof(fc.record({ take: fc.nat(20_000) }), fc.record({ release: fc.nat() }));
    const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const heap = onePage();
      const blocks: Block[] = [];
      /** A character for each 64 bytes. */
      const model = Array<string>(PAGE / 64).fill('.');
      const lines = (bytes: number) => Math.ceil(bytes / 64) || 1;
      const mark = ({ offset, bytes }: Block, sign: string) =>
        model.fill(sign, offset / 64, offset / 64 + lines(bytes));

      for (const each of steps) {
        if ('take' in each) {
          const gap = model.join('').indexOf('.'.repeat(lines(each.take)));
          if (gap < 0) {
            expect(() => heap.allocate('test', each.take)).toThrow('test: needs');
            continue;
          }
          const block = heap.allocate('test', each.take);
          const bytes = Buffer.from(heap.buffer, block.offset, block.bytes);
          expect([block.offset, bytes.includes(0xff)]).toEqual([gap * 64, false]);
          bytes.fill(0xff);
          mark(block, '#');
          blocks.push(block);
        } else if (blocks.length) {
          const [block] = blocks.splice(each.release % blocks.length, 1);
          block!.release();
          block!.release();
          mark(block!, '.');
        }
        expect(heap.free).toBe(model.filter((sign) => sign === '.').length * 64);
      }
      blocks.forEach((block) => block.release());
      expect(heap.allocate('test', PAGE).offset).toBe(0);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('says how much is free, and when it is in pieces', () => {
    const heap = onePage();
    const first = heap.allocate('test', 1024);
    heap.allocate('test', PAGE - 2048);
    first.release();
    expect(() => heap.allocate('test', 2000)).toThrow(
      'test: needs 2048 bytes, but the heap has 2048 of 65536 free, at most 1024 in one piece',
    );
  });

  it('all comes back after 1,000 tables, with lives that overlap', () => {
    const heap = createHeap({ megabytes: 0.25 });
    let last = createTable(heap, { capacity: 1 });
    for (let cycle = 0; cycle < 1000; cycle++) {
      const next = createTable(heap, { capacity: 1 + ((cycle * 37) % 500), pose: true });
      last.dispose();
      last = next;
    }
    last.dispose();
    expect(requireHeap('test', heap).allocate('test', heap.size).offset).toBe(0);
  });
});
