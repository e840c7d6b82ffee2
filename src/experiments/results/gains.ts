/** What the results file says along each paper's dial. */
import type { Changes } from '../../training/config/edit';
import { pairedDifference, type Difference } from '../verdict';
import { COD_DIAL } from './claims/codDial';
import { SPADER_DIAL } from './claims/spaderDial';
import { T3_DIAL } from './claims/t3Dial';
import type { Dial, Level } from './dials';
import { seriesOf, type Results, type Series } from './results';

export const DIALS = { t3: T3_DIAL, spader: SPADER_DIAL, cod: COD_DIAL };
export type PaperName = keyof typeof DIALS;

/** The method minus a control, seed by seed. */
export function gainAt(
  results: Results,
  { method, measure }: Dial,
  { experiment }: Level,
  control: string,
): Difference {
  const of = (arm: string): Series => seriesOf(results, experiment, arm, measure);
  return pairedDifference(of(method), of(control), 'rate')!;
}

const TUNED = {
  'Learning rate': 'optimiser.learningRate',
  'Chance of a cut': 'truncation.probability',
  'Turn limit': 'faults.turns',
};

/** The settings that an arm trained with, of those that tuning may choose. A chance of 0 is an arm with no random cuts. */
export function tunedSettings(results: Results, { experiment }: Level, arm: string): Changes {
  return Object.fromEntries(
    Object.entries(TUNED).flatMap(([measure, path]) => {
      const chosen = results[experiment][arm][measure]?.[0];
      return chosen ? [[path, chosen]] : [];
    }),
  );
}
