import { defineConfig } from 'vite';

/** The command line and the library, which share their chunks. Dependencies stay imports, but for one that the page shares. */
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: ['comlink'] },
  build: {
    ssr: true,
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: { input: { main: 'src/cli/main.ts', index: 'src/index.ts' } },
  },
});
