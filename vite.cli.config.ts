import { posix } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const TFJS = 'assets/tfjs.cjs';

/** Before Node imports a CommonJS package, it scans it for names. With tfjs that takes twice as long as to require it. */
const requireTfjs = (): Plugin => ({
  name: 'require-tfjs',
  buildStart() {
    this.emitFile({ type: 'asset', fileName: TFJS, source: "exports.tf = require('@tensorflow/tfjs');\n" });
  },
  renderChunk: (code, { fileName }) =>
    code.replace(
      'import * as tf from "@tensorflow/tfjs"',
      `import { tf } from "./${posix.relative(posix.dirname(fileName), TFJS)}"`,
    ),
});

/** The command line and the library, which share their chunks. Dependencies stay imports, but for one that the page shares. */
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  plugins: [requireTfjs()],
  ssr: { noExternal: ['comlink'] },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: { input: { main: 'src/cli/main.ts', index: 'src/index.ts' } },
  },
});
