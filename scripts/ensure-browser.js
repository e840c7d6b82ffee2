// Installs a browser for the tests if there is none.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findBrowser } from './browser.js';

const run = (command) => execSync(command, { stdio: 'inherit' });

if (!findBrowser() && !existsSync(chromium.executablePath())) {
  // A bare Debian container lacks the browser's libraries too, which its own package brings along.
  const isDebianRoot =
    process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  if (isDebianRoot)
    run(
      'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium-headless-shell',
    );
  else run('npx playwright install --no-shell chromium');
}
