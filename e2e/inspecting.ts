import { expect } from './lab';

export const map = (page, name) => page.getByRole('table', { name, exact: true });
export const cell = (page, name, at) => map(page, name).locator(`[data-cell="${at}"]`);
export const said = (page, name) => page.getByRole('status', { name, exact: true });

export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

export async function openInspect(page) {
  await page.goto('#/inspect');
  await expect(page.getByText('Drop training logs here')).toBeVisible();
}

/** Only the browser itself can make a drop of a folder. */
export async function dropFolder(page, folder) {
  const browser = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 200,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
}

export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
