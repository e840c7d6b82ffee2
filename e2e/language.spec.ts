import { gunzipSync } from 'node:zlib';
import { expectAccessible } from './axe';
import {
  BRIEF,
  button,
  chooseBackend,
  currentRun,
  expect,
  finish,
  openLab,
  outcome,
  startSlowly,
  status,
  test,
  trainToEnd,
} from './lab';

const SMALL = { 'batch.groups': 2, 'batch.rollouts': 4, 'sequence.tasks': 2, ...BRIEF };
const firstTurn = (scope) => scope.getByRole('button', { name: /^Rollout 1, turn 1:/ }).first();

test('on WebGPU it takes updates, its weights change, and a token opens with its credit', async ({
  page,
}) => {
  await openLab(page, 'lm-cod-lake', SMALL);
  await chooseBackend(page, 'webgpu');
  await expect(page.getByRole('button', { name: /^Backend/ })).toContainText(/webgpu/i);
  for (const update of [1, 2]) {
    await button(page, 'Step').click();
    await expect(page.getByText(`update ${update}/60 ·`)).toBeVisible({ timeout: 150_000 });
  }
  const { checkpoint, samples, history } = await currentRun(page);
  const fromBase = gunzipSync(Buffer.from(checkpoint.policy.network.weights.fromBase, 'base64'));
  expect(fromBase.some(Boolean)).toBe(true);
  expect(Math.abs(history[1].optimisation.kl)).toBeLessThan(1e-5);

  await firstTurn(page).click();
  const tokens = page.getByRole('region', { name: 'Tokens' });
  await expect(tokens.getByRole('group', { name: 'Context' })).toContainText(/lake\s*note\s*1\s*\?/);
  await tokens.getByRole('group', { name: 'Context' }).getByRole('button').nth(1).hover();
  const [{ text, logProb, change }, { advantage }] = [
    samples[1].group.rollouts[0].episodes[0].turns[0].written[1],
    samples[1].credit[0][0],
  ];
  const facts = tokens.getByRole('group', { name: 'The token' });
  await expect(facts.getByRole('heading').first()).toHaveText(`${text} in turn 1`);
  await expect(facts).toContainText(Math.abs(advantage).toFixed(3));
  await expect(facts).toContainText(`Probability${(100 * Math.exp(logProb)).toFixed(1)}%`);
  expect(change.before).toBeCloseTo(logProb, 3);
  expect(change.after).not.toBe(change.before);
  await expectAccessible(page);

  await button(tokens, 'What did this update do?').click();
  await expect(tokens.getByRole('status')).toContainText('times as likely');
});

test.describe('on two cores', () => {
  test.use({ cores: 2 });

  test('a reload in mid-training resumes to the unbroken run, and every tab works on it', async ({
    page,
  }) => {
    await openLab(page, 'lm-cod-lake', { ...SMALL, updates: 8 });
    await trainToEnd(page);
    const unbroken = await outcome(page);
    await button(page, 'Reset').click();
    await startSlowly(page);
    await expect(page.getByText(/\d s left/)).toBeVisible();
    await page.reload();
    await expect(status(page)).toHaveText(/Paused|Ready/);
    await button(page, 'Train').click();
    await finish(page);
    expect(await outcome(page)).toEqual(unbroken);

    const open = (name) => page.getByRole('tab', { name, exact: true }).click();
    await open('True credit');
    await firstTurn(page.getByRole('tabpanel')).click();
    await button(page, 'Measure each token').click();
    await expect(page.getByRole('group', { name: 'True credit by token' }).getByText(/±/)).toHaveCount(3);

    await open('Edit the note');
    await expect(page.getByRole('region', { name: 'Its next move' })).toContainText('Token 2');
    await open('Other tasks');
    await button(page, 'Evaluate').click();
    await expect(page.getByRole('row', { name: /Lake Easy/ }).getByText(/0\.\d\d → 0\.\d\d/)).toHaveCount(4);
    await expect(page.getByRole('row', { name: /Terminal/ })).toHaveCount(0);
    await open('Model');
    await expect(page.getByText(unbroken.checkpoint.base.base.sha256)).toBeVisible();
  });
});

test('what the language model cannot do is refused with its cause', async ({ page, context }) => {
  await test.step('a base model that fails to load says so, and a retry loads it', async () => {
    await openLab(page, 'cod-alchemy');
    await context.route('**/notes.weights*', (route) => route.abort());
    await page.getByText('Tiny language model', { exact: true }).click();
    await expect(page.getByRole('alert')).toContainText('The base model "notes" could not be loaded');
    await context.unrouteAll();
    await button(page, 'Try again').click();
    await expect(status(page)).toHaveText('Ready');
    expect(page.url()).toContain('preset=lm-cod-alchemy');
  });

  await test.step('a setting that it has no words for is refused, and a person can play its text', async () => {
    await page.goto('#/lab?v=1&preset=lm-t3-numbers&numbers.symbols=8');
    await expect(page.getByRole('alert')).toContainText('It knows numbers with 3 digits of 5 or 6 symbols');
    await openLab(page, 'lm-t3-numbers');
    await page.getByText('You', { exact: true }).click();
    await button(page, 'Play').click();
    await page.getByLabel('Your reply').fill('1 2 3');
    await button(page, 'Answer').click();
    await expect(page.getByText(/Your reward is/)).toBeVisible();
  });
});
