/**
 * Trains in Firefox and in WebKitGTK, Safari's engine, and holds each run against Chromium's.
 * On Debian: apt-get install firefox-esr webkit2gtk-driver xvfb xauth
 * Playwright drives only its own builds of them, so the page is served with a script that presses the buttons.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { currentRun, expect, openLab, test, trainToEnd } from './lab';
import { builtFile, serveChanged } from './site';

const SETTINGS = { updates: '6', 'batch.groups': '4', 'evaluation.rollouts': '500' };

function firefox(url, home, port) {
  // With the test's server as its proxy, the browser's own traffic stays off the network.
  const proxies = ['http', 'ssl'].flatMap((kind) => [
    [`network.proxy.${kind}`, '127.0.0.1'],
    [`network.proxy.${kind}_port`, port],
  ]);
  const preferences = {
    ...Object.fromEntries(proxies),
    'network.proxy.type': 1,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.dns.disabled': true,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
  };
  const lines = Object.entries(preferences).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`);
  writeFileSync(join(home, 'user.js'), lines.join('\n'));
  return [process.env.FIREFOX_PATH ?? 'firefox-esr', '--headless', '--no-remote', '--profile', home, url];
}

function webKit(url) {
  const places = readdirSync('/usr/lib').flatMap((folder) =>
    ['webkitgtk-6.0', 'webkit2gtk-4.1', 'webkit2gtk-4.0'].map(
      (name) => `/usr/lib/${folder}/${name}/MiniBrowser`,
    ),
  );
  const browser = process.env.WEBKIT_PATH ?? places.find(existsSync);
  if (!browser) throw new Error("WebKitGTK's MiniBrowser is missing. Install it, or set WEBKIT_PATH.");
  return ['xvfb-run', '--auto-servernum', browser, url];
}

/** Runs in the page. */
async function drive() {
  const report = (result) => fetch('/report', { method: 'POST', body: JSON.stringify(result) });
  addEventListener(
    'error',
    ({ message }) => message.includes('ResizeObserver') || report({ error: message }),
  );
  const find = async (selector, text) => {
    for (const end = Date.now() + 120_000; Date.now() < end;) {
      const found = [...document.querySelectorAll(selector)].find((one) => one.textContent === text);
      if (found) return found;
      await new Promise((wake) => setTimeout(wake, 200));
    }
    await report({ error: `"${text}" never appeared. The page says: ${document.body.innerText}` });
  };
  await find('[aria-label="Run status"]', 'Ready');
  (await find('button', 'Train')).click();
  await find('[aria-label="Run status"]', 'Finished');
  URL.createObjectURL = (file) => (file.text().then((text) => report({ run: JSON.parse(text) })), '#');
  HTMLAnchorElement.prototype.click = () => {};
  (await find('button', 'Runs')).click();
  (await find('button', 'Download current run')).click();
}

/** Runs each time that a worker's entry is evaluated. */
function countEvaluation() {
  void fetch(`/evaluated/${(globalThis.evaluations = (globalThis.evaluations ?? 0) + 1)}`);
}

async function trainIn(commandFor) {
  let onReport;
  const reported = new Promise((resolve) => (onReport = resolve));
  const evaluations = new Set();
  const site = await serveChanged(async (request) => {
    const { url } = request;
    if (url === '/') return `${builtFile('/index.html')}<script>(${drive})()</script>`;
    if (url.startsWith('/assets/worker-')) return `(${countEvaluation})();${builtFile(url)}`;
    if (url.startsWith('/assets/')) return undefined;
    if (url.startsWith('/evaluated/')) evaluations.add(Number(url.split('/')[2]));
    if (url === '/report') onReport(await json(request));
    return '';
  });
  const home = mkdtempSync(join(tmpdir(), 'credit-lab-'));
  const address = `${site.url}#/lab?${new URLSearchParams({ v: '1', preset: 'cod-lake', ...SETTINGS })}`;
  const [command, ...args] = commandFor(address, home, site.port);
  // In a process group of its own, so that its helpers end with it.
  const browser = spawn(command, args, {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, HOME: home },
  });
  const ended = once(browser, 'exit').then(([code]) => ({ error: `${command} ended with status ${code}.` }));
  try {
    return { ...(await Promise.race([reported, ended])), evaluations: [...evaluations] };
  } finally {
    if (browser.pid && browser.exitCode === null) process.kill(-browser.pid);
    site.close();
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
}

for (const [name, commandFor] of Object.entries({ Firefox: firefox, WebKitGTK: webKit })) {
  test(`${name} trains to the same run as Chromium, and evaluates each worker once`, async ({ page }) => {
    test.setTimeout(400_000);
    await openLab(page, 'cod-lake', SETTINGS);
    await trainToEnd(page);
    const expected = await currentRun(page);
    await page.close();

    const { error, run, evaluations } = await trainIn(commandFor);
    expect(error).toBeUndefined();
    expect(evaluations).toEqual([1]);
    expect(run.checkpoint.policy.steps).toBe(6);
    expect(run.history.map(({ reward }) => reward)).toEqual(
      expected.history.map(({ reward }) => expect.closeTo(reward, 5)),
    );
    expect(run.after.reward).toBeCloseTo(expected.after.reward, 2);
  });
}
