import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
];
const MAC = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** CHROME_PATH, or Chrome or Chromium on PATH. Undefined leaves Playwright to use its own. */
export function findBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROME_PATH || [...candidates, MAC].find((path) => existsSync(path));
}

/** For Playwright's `launch`. With no GPU, the WebGPU flag gives a SwiftShader adapter. */
export const launchOptions = {
  executablePath: findBrowser(),
  // The full browser, as the headless shell has no WebGPU.
  channel: 'chromium',
  args: [
    '--enable-unsafe-webgpu',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-quic',
    '--disable-sync',
  ],
};
