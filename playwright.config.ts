import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/browser.js';

const port = process.env.E2E_PORT ?? '4179';

/** Runs against the production build: `npm run build` first. */
export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // Each page trains on every core it can find, so more would only starve each other.
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1366, height: 768 },
    serviceWorkers: 'block',
    // A board that plays is drawn again and again, in software. Tests of motion ask for it.
    reducedMotion: 'reduce',
    actionTimeout: 60_000,
    // With no GPU, compositing on the processor is cheaper than on an emulated one.
    launchOptions: { ...launchOptions, args: [...launchOptions.args, '--disable-gpu-compositing'] },
  },
  webServer: { command: `node dist/cli/main.js serve --port ${port}`, url: `http://127.0.0.1:${port}/` },
});
