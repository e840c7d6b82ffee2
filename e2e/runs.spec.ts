import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import {
  BRIEF,
  button,
  currentRun,
  downloaded,
  expect,
  finish,
  freshPage,
  openLab,
  outcome,
  startSlowly,
  status,
  test,
  trainToEnd,
  unbrokenOutcome,
} from './lab';
import { asStoredNow, withPlainSamples } from '../test/stored';

const SHORT = { updates: 30, seed: 7, 'batch.groups': 2, ...BRIEF };

const savedRuns = (page) => page.getByRole('dialog').getByRole('listitem');

async function openFile(page, content) {
  await page
    .getByLabel('Run file')
    .setInputFiles({ name: 'run.json', mimeType: 'application/json', buffer: Buffer.from(content) });
}

async function pauseAndSave(page) {
  await button(page, 'Pause').click();
  await button(page, 'Runs').click();
  await expect(savedRuns(page).first()).toContainText('open now');
  await page.keyboard.press('Escape');
}

test('a run that is broken off ends as an unbroken one does', async ({ page }, info) => {
  const expected = await unbrokenOutcome(page, SHORT);

  await test.step('a reload in mid-training resumes to the result of an unbroken run', async () => {
    await startSlowly(page);
    await expect(page.getByText(/update [4-9]\//)).toBeVisible();
    await page.reload();
    await expect(status(page)).toHaveText('Paused');
    await trainToEnd(page);
    expect(await outcome(page)).toEqual(expected);
  });

  await test.step('a run file goes from the page to the command line and back', async () => {
    await button(page, 'Reset').click();
    await button(page, 'Step').click();
    await expect(status(page)).toHaveText('Paused');
    const [started, finished] = [info.outputPath('started.json'), info.outputPath('finished.json')];
    const run = await currentRun(page);
    writeFileSync(started, JSON.stringify(run));
    execFileSync(process.execPath, ['dist/cli/main.js', 'train', '--resume', started, '--out', finished], {
      stdio: 'ignore',
    });

    await button(page, 'Runs').click();
    await openFile(page, JSON.stringify(run).slice(0, 500));
    await expect(page.getByRole('alert')).toContainText('not a whole run file');
    await openFile(page, JSON.stringify({ ...run, version: 99 }));
    await expect(page.getByRole('alert')).toContainText('newer version');
    await expect(page.getByText('update 1/30 ·').first()).toBeVisible();

    await openFile(page, readFileSync(finished));
    await expect(status(page)).toHaveText('Finished');
    expect(await currentRun(page)).toEqual(withPlainSamples(JSON.parse(readFileSync(finished, 'utf8'))));
    expect((await outcome(page)).after).toEqual(expected.after);
  });
});

test('a link gives a fresh profile the same curves, and hides what the teacher hid', async ({
  page,
  browser,
}) => {
  const expected = await unbrokenOutcome(page, { ...SHORT, 'credit.estimator': 'rloo' });
  await button(page, 'Share').click();
  await expect(page.getByText('works on this computer only')).toBeVisible();
  await page.getByRole('checkbox', { name: 'Loss' }).check();

  const student = await browser.newPage();
  await student.goto(await page.getByLabel('Link', { exact: true }).inputValue());
  await expect(student.getByLabel('Credit', { exact: true })).toHaveValue('rloo');
  await expect(student.getByLabel('Loss', { exact: true })).toHaveCount(0);
  await trainToEnd(student);
  expect(await outcome(student)).toEqual(expected);
  await student.close();
});

test('Back and Forward bring back each setup with its run, and a broken link changes nothing', async ({
  page,
}) => {
  const credit = page.getByLabel('Credit', { exact: true });
  await openLab(page, 'cod-lake', SHORT);
  await trainToEnd(page);
  await credit.selectOption('grpo');
  await expect(status(page)).toHaveText('Ready');
  await page.goBack();
  await expect(credit).toHaveValue('cod');
  await expect(status(page)).toHaveText('Finished');
  await page.goForward();
  await expect(credit).toHaveValue('grpo');

  await page.goto('#/lab?v=1&preset=cod-lake&credit.estimator=magic');
  await expect(page.getByRole('alert')).toContainText('credit.estimator must be one of');
  await page.goto('#/lab?v=2&preset=cod-lake');
  await expect(page.getByRole('alert')).toContainText('newer version');
  await expect(credit).toHaveValue('grpo');
});

test('saved runs can be renamed, resumed and deleted', async ({ page }) => {
  await openLab(page, 'cod-lake', SHORT);
  await button(page, 'Step').click();
  await expect(status(page)).toHaveText('Paused');
  await page.getByLabel('Preset').selectOption('t3-numbers');
  await button(page, 'Runs').click();
  await button(page, 'Rename').click();
  await page.getByLabel('Run name').fill('<b>Monday</b>');
  await page.keyboard.press('Enter');
  await button(page, 'Resume').click();
  await expect(status(page)).toHaveText('Finished');

  await button(page, 'Runs').click();
  await expect(savedRuns(page)).toHaveText([/<b>Monday<\/b>update 30\/30/]);
  await button(page, 'Delete').click();
  await button(page, 'Delete for good').click();
  await expect(page.getByText('No runs yet')).toBeVisible();
});

test('two tabs that train the same run each keep their own', async ({ page, context }) => {
  await openLab(page, 'cod-lake', SHORT);
  await startSlowly(page);
  await pauseAndSave(page);
  const other = await context.newPage();
  await openLab(other);
  await button(other, 'Runs').click();
  await button(other, 'Resume').click();
  await expect(status(other)).toHaveText('Finished');

  await button(page, 'Step').click();
  await expect(page.getByText('now saves to a copy')).toBeVisible();
  await button(page, 'Runs').click();
  await expect(savedRuns(page).filter({ hasText: '(copy)' })).toContainText(/update \d\/30/);
  await expect(savedRuns(page).filter({ hasNotText: '(copy)' })).toContainText('update 30/30');
});

for (const [fault, breakStorage, cause] of [
  [
    'full',
    () =>
      (IDBObjectStore.prototype.put = () => {
        throw new DOMException('', 'QuotaExceededError');
      }),
    'its storage is full',
  ],
  [
    'denied',
    () =>
      (IDBFactory.prototype.open = () => {
        throw new DOMException('Denied', 'SecurityError');
      }),
    'its storage is not available',
  ],
]) {
  test(`with storage ${fault}, training goes on and the page offers a download`, async ({ page }) => {
    await page.addInitScript(breakStorage);
    await openLab(page, 'cod-lake', SHORT);
    await startSlowly(page);
    await expect(page.getByRole('alert')).toContainText(cause);
    await finish(page);
    const file = await downloaded(page, () => button(page, 'Download run').click());
    expect(JSON.parse(String(file)).checkpoint.update).toBe(30);
  });
}

async function openFrozen(browser, baseURL, release) {
  const frozen = (name) => JSON.parse(readFileSync(`test/fixtures/${release}/${name}.json`, 'utf8'));
  const origins = [{ origin: new URL(baseURL).origin, localStorage: [], indexedDB: frozen('database') }];
  const page = await freshPage(browser, { storageState: { cookies: [], origins } });
  await openLab(page);
  await button(page, 'Runs').click();
  await button(page, 'Open').click();
  await expect(status(page)).toHaveText('Finished');
  expect(await currentRun(page)).toMatchObject(asStoredNow(frozen('run')));
  return page;
}

test('the database of the release 48e53bc opens whole', async ({ browser, baseURL }) => {
  await (await openFrozen(browser, baseURL, '48e53bc')).close();
});

test('a version 1 database opens whole', async ({ browser, baseURL }) => {
  const page = await openFrozen(browser, baseURL, 'v1');

  await page.getByRole('link', { name: 'Compare' }).click();
  await page.getByRole('button', { name: /Per task \/ Whole sequence/ }).click();
  await expect(page.getByText('Finished: 4 of 4 runs')).toBeVisible();
  await page.close();
});
