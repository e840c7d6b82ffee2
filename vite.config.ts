import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';

export default defineConfig({
  // Relative addresses and a hash router let the site live under any path.
  base: './',
  build: {
    outDir: 'dist/site',
    // The first browsers with light-dark(), which does not survive being rewritten for older ones.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
  },
  worker: { format: 'es' },
  logLevel: 'warn',
  plugins: [
    react(),
    VitePWA({
      manifest: false,
      injectRegister: false,
      workbox: {
        globPatterns: ['**/*.{html,js,css,svg,wasm,woff2,json,jsonl,txt,gz}'],
        maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
        clientsClaim: true,
        // Routes are in the hash, and other pages may be hosted below this one.
        navigateFallback: null,
      },
    }),
  ],
});
