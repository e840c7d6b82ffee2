/** What the results file says along each paper's dial. */
import type { Changes } from '../../training/config/edit';
import { pairedDifference, type Difference } from '../verdict';
import type { Dial, Level } from './dials';
import { CUT_CHANCE, LEARNING_RATE, seriesOf, type Results, type Series } from './results';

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
  [LEARNING_RATE]: 'optimiser.learningRate',
  [CUT_CHANCE]: 'truncation.probability',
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
