/** What the browser tests of the LLM player share. */
import { button, expect, status } from './lab';

export const modelFields = (page) => page.getByRole('group', { name: 'The model that plays' });
export const creditRows = (page) =>
  page.getByRole('table', { name: 'Credit map' }).first().locator('tbody tr');
export const alert = (page) => page.getByRole('alert');

export async function choosePlayer(page, name) {
  await page.getByRole('radiogroup', { name: 'Player' }).getByText(name, { exact: true }).click();
}

/** Unlike `openLab`, it does not wait for the small policy. */
export async function openAs(page, player, preset, settings) {
  await page.goto(`#/lab?${new URLSearchParams({ v: '1', preset, ...settings })}`);
  await choosePlayer(page, player);
}

export async function connect(fields, { provider = 'openai-compatible', url, key = '', model = 'scripted' }) {
  await fields.getByLabel('Provider').selectOption(provider);
  await fields.getByLabel('Address').fill(url);
  await fields.getByLabel('API key').fill(key);
  await fields.getByLabel('Model', { exact: true }).fill(model);
}

/** By the fields' labels. */
export async function setLimits(page, values) {
  await button(page, 'Size and limits').click();
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(values)) {
    if (typeof value === 'boolean') await dialog.getByRole('switch', { name: label }).setChecked(value);
    else {
      await dialog.getByLabel(label, { exact: true }).fill(String(value));
      await page.keyboard.press('Enter');
    }
  }
  await button(dialog, 'Close').click();
}

/** Presses Start or Resume, and waits for the run to end as expected. */
export async function playTo(page, ending) {
  await page.getByRole('button', { name: /^(Start|Resume)$/ }).click();
  await expect(status(page)).toHaveText(ending);
}
