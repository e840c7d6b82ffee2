import { defineConfig } from '@playwright/test';
import { findBrowser, launchOptions } from './scripts/browser.js';

const port = process.env.E2E_PORT ?? '4179';

/** Runs against the production build: `npm run build` first. */
export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // One more than a small machine's cores, since a test often waits.
  workers: 3,
  fullyParallel: true,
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
    launchOptions: {
      ...launchOptions,
      // The headless shell builds no window around each page.
      executablePath: findBrowser({ prefersShell: true }),
      args: [
        ...launchOptions.args,
        // With no GPU, compositing on the processor is cheaper than on an emulated one.
        '--disable-gpu-compositing',
        // A page lives for seconds, so only its hottest code repays the optimising compiler.
        '--js-flags=--invocation-count-for-turbofan=30000',
      ],
    },
  },
  webServer: { command: `node dist/cli/main.js serve --port ${port}`, url: `http://127.0.0.1:${port}/` },
});
