import asc from 'assemblyscript/asc';

export const KERNELS_FILE = 'src/policies/tensors/simd.data.json';

const FLAGS =
  '-O3 --converge --noAssert --enable simd --runtime stub --importMemory --noExportMemory --disableWarning';

/** The wasm module, in base64. */
export async function compileKernels(): Promise<string> {
  let binary = '';
  const { error, stderr } = await asc.main(
    ['assembly/index.ts', '--outFile', 'simd.wasm', ...FLAGS.split(' ')],
    {
      writeFile: (_, content) => void (binary = Buffer.from(content).toString('base64')),
    },
  );
  if (error) throw new Error(stderr.toString());
  return binary;
}
