import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';

/** WebKit evaluates a worker's entry again when a chunk imports from it, and the worker then answers every call twice. */
const entryStandsAlone = (): Plugin => ({
  name: 'entry-stands-alone',
  generateBundle(_, bundle) {
    const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
    const entry = chunks.find(({ isEntry }) => isEntry)!;
    const importer = chunks.find(({ imports }) => imports.includes(entry.fileName));
    if (importer)
      this.error(
        `${importer.fileName} imports from the worker's entry. Add what they share to the group "shell".`,
      );
  },
});

export default defineConfig({
  // Relative addresses and a hash router let the site live under any path.
  base: './',
  resolve: { alias: [{ find: /^@tensorflow\/tfjs$/, replacement: '/src/workers/tfjs.ts' }] },
  build: {
    outDir: 'dist/site',
    // The first browsers with light-dark(), which does not survive being rewritten for older ones.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
    // Of the thousands of icons and components that a library lists, read only those in use.
    rolldownOptions: { experimental: { lazyBarrel: true } },
  },
  worker: {
    format: 'es',
    plugins: () => [entryStandsAlone()],
    rolldownOptions: {
      output: {
        codeSplitting: { groups: [{ name: 'shell', test: /comlink|workers[\\/]allowed|preload-helper/ }] },
      },
    },
  },
  logLevel: 'warn',
  plugins: [
    react(),
    VitePWA({
      manifest: false,
      injectRegister: false,
      workbox: {
        globPatterns: ['**/*.{html,js,css,svg,wasm,woff2,json,jsonl,txt,gz,recording}'],
        maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
        clientsClaim: true,
        // Routes are in the hash, and other pages may be hosted below this one.
        navigateFallback: null,
      },
    }),
  ],
});
