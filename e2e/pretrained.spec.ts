import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { FAKE_PYTHON, MODEL, standInServer } from '../test/pretrained/standInServer';
import { expect, test } from './lab';

test('a pretrained model trains through the local server, pauses, and resumes after a reload', async ({
  page,
}) => {
  const server = await standInServer({ gap: -0.02 });
  const args = ['dist/cli/main.js', 'serve', '--port', '0', '--model', MODEL, '--base-url', server.baseUrl];
  const lab = spawn(process.execPath, args, { env: { ...process.env, CREDIT_LAB_PYTHON: FAKE_PYTHON } });
  const status = page.getByRole('status', { name: 'Run status' });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const choose = () => page.getByText('Pretrained model', { exact: true }).click();
  const enter = async (label: string, value: string) => {
    await page.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press('Enter');
  };
  try {
    const [address] = /http\S+/.exec(String((await once(lab.stdout, 'data'))[0]));
    await page.goto(`${address.split('?')[0]}#/lab?preset=probe-chores`);
    await choose();
    await expect(page.getByText('This needs the credit-lab command')).toBeVisible();
    await expect(page.getByRole('button', { name: 'Train', exact: true })).toBeDisabled();

    await page.goto(`${address}#/lab?preset=probe-chores`);
    await choose();
    await enter('Updates', '2');
    await expect(page.getByText(`on ${server.baseUrl}`)).toBeVisible();
    expect(server.calls).toEqual([]);

    const paused = once(lab, 'go on');
    server.after = (method) => method === 'optim_step' && paused;
    await press('Train');
    await expect.poll(() => server.paramsOf('optim_step').length).toBe(1);
    await press('Pause');
    await expect(status).toHaveText('Pausing');
    lab.emit('go on');
    await expect(status).toHaveText('Paused');

    await page.getByRole('tab', { name: 'Adapter' }).click();
    await expect(page.getByLabel(/saved state, after update 1/)).toHaveValue('tinker://0/weights/update-1');
    const calls = server.calls.length;
    await page.reload();
    await expect(status).toHaveText('Paused');
    expect(server.calls).toHaveLength(calls);

    await press('Train');
    await expect(status).toHaveText('Finished');
    expect(server.paramsOf('open').map(({ state }) => state)).toEqual([
      undefined,
      'tinker://0/weights/update-1',
    ]);
    expect(server.paramsOf('optim_step')).toHaveLength(2);
    await page.getByRole('tab', { name: 'Results' }).click();
    await expect(page.getByRole('columnheader', { name: 'Trained' })).toBeVisible();
  } finally {
    lab.kill();
    server.close();
  }
});
