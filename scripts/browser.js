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
const SHELL = 'chromium-headless-shell';

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));

/** CHROME_PATH, or Chrome or Chromium on PATH. Undefined leaves Playwright to use its own. */
export function findBrowser({ prefersShell = false } = {}) {
  const full = [...NAMES.flatMap(onPath), MAC];
  const candidates = prefersShell ? [...onPath(SHELL), ...full] : [...full, ...onPath(SHELL)];
  return process.env.CHROME_PATH || candidates.find((path) => existsSync(path));
}

const DISABLED_FEATURES = [
  // The address bar's pop-ups are web pages, which cost every new window more than a second of CPU.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  // This list replaces Playwright's, so it repeats what keeps the browser off the network.
  'AimEnabled',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
];

/** For Playwright's `launch`. With no GPU, the WebGPU flag gives a SwiftShader adapter. */
export const launchOptions = {
  executablePath: findBrowser(),
  // Of Playwright's own browsers, the headless shell has no WebGPU. Debian's has.
  channel: 'chromium',
  args: [
    '--enable-unsafe-webgpu',
    '--disable-background-networking',
    '--disable-component-update',
    `--disable-features=${DISABLED_FEATURES}`,
    '--disable-quic',
    '--disable-sync',
  ],
};
