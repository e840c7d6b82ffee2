import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile, MODULES } from '../scripts/kernels';

test.each(Object.entries(MODULES))(
  'what is committed for %s is what it compiles to, and puts nothing in the memory that it is given',
  async (entry, file) => {
    const binary = await compile(entry);
    expect(JSON.parse(readFileSync(file, 'utf8')) === binary).toBe(true);
    const memory = new WebAssembly.Memory({ initial: 1 });
    await WebAssembly.instantiate(Buffer.from(binary, 'base64'), { env: { memory } });
    expect(new Uint8Array(memory.buffer).some(Boolean)).toBe(false);
  },
);
