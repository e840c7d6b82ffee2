import asc from 'assemblyscript/asc';

/** Where each entry of `assembly/` is kept once it is compiled. */
export const MODULES = {
  'assembly/index.ts': 'src/policies/tensors/simd.data.json',
  'assembly/abridge.ts': 'src/logs/read/abridge.data.json',
};

const FLAGS =
  '-O3 --converge --noAssert --enable simd --runtime stub --importMemory --noExportMemory --disableWarning';

/** The wasm module, in base64. */
export async function compile(entry: string): Promise<string> {
  let binary = '';
  const { error, stderr } = await asc.main([entry, '--outFile', 'module.wasm', ...FLAGS.split(' ')], {
    writeFile: (_, content) => void (binary = Buffer.from(content).toString('base64')),
  });
  if (error) throw new Error(stderr.toString());
  return binary;
}
