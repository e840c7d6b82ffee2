import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  build: { ssr: 'src/cli/main.ts', outDir: 'dist/cli', target: 'node20' },
});
