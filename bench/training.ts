import type { Browser } from '@playwright/test';
import { FEATURE_POLICY } from '../src/policies/features/network';
import { presetConfig, TRAINING_PRESETS } from '../src/training/presets';
import { buildForPage } from './inPage';
import { figure, printTable, times } from './tables';
import type * as TrainingPage from './training.page';

export async function benchTraining(browser: Browser): Promise<void> {
  const page = await browser.newPage();
  const { measurePreset } = await (await buildForPage<typeof TrainingPage>('bench/training.page.ts'))(page);
  const rows: string[][] = [];
  for (const preset of TRAINING_PRESETS.keys()) {
    if (presetConfig(preset).policy.kind !== FEATURE_POLICY) continue;
    console.error(preset);
    const { target, reached, rolloutsPerSecond } = await measurePreset(preset);
    const [one, two] = rolloutsPerSecond;
    const arrival = reached ? [`${reached.update}`, figure(reached.seconds, ' s')] : ['–', 'not reached'];
    rows.push([preset, figure(one), figure(two), times(two, one), target, ...arrival]);
  }
  await page.close();
  const header = ['Preset', 'Rollouts/s, 1 worker', '2 workers', 'Ratio', 'Target', 'Update', 'Time'];
  printTable('Rollouts, and time to target', header, rows);
}
