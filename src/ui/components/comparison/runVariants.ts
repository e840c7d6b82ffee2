import { mean, range } from '../../../core/math';
import { shareOut } from '../../../core/queue';
import { configure } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { isOver, shareDone } from '../../../training/length';
import { withProgress, type Run } from '../../../training/run';
import { Trainer } from '../../../workers/trainer';
import { notify } from '../../shell/notices';
import { chosenBackend } from '../../shell/automatic';
import { usePreferences } from '../../shell/preferences';

export interface Variant {
  label: string;
  config: Config;
}

/** By variant, then by seed. A run is finished once it has `after`. */
export type Results = Run[][];

export interface VariantOptions {
  signal: AbortSignal;
  /** Called a few times a second, and at the end. */
  onProgress(results: Results): void;
  /** Keep about ten sampled groups of each variant, from its first seed. */
  withSamples?: boolean;
}

const REPORT_EVERY = 500;
/** Each holds its own copy of tfjs. */
const MAX_LEARNERS = 4;

export function unstarted(variants: Variant[], seeds: number[]): Results {
  return variants.map(({ config }) =>
    seeds.map((seed) => ({ config: configure(config, { seed }), history: [], samples: [] })),
  );
}

/** A run's last twentieth is its evaluation. */
export function progressOf(results: Results): number {
  return mean(
    results.flat().map(({ after, config, checkpoint }) => (after ? 1 : 0.95 * shareDone(config, checkpoint))),
  );
}

/**
 * Trains every unfinished run from where it stands, several at once, each in a learner of its own.
 * Seeds go first, so that a comparison cancelled early is still paired.
 */
export async function runVariants(
  start: Results,
  { signal, onProgress, withSamples }: VariantOptions,
): Promise<void> {
  const results = start.map((runs) => [...runs]);
  const waiting = range(results[0].length)
    .flatMap((seed) => results.map((runs) => ({ runs, seed })))
    .filter(({ runs, seed }) => !runs[seed].after);
  const report = (): void => onProgress(results.map((runs) => [...runs]));

  async function train(trainer: Trainer, { runs, seed }: (typeof waiting)[number]): Promise<void> {
    const setup = runs[seed];
    let checkpoint = setup.checkpoint ?? (await trainer.run(setup, (learner) => learner.initial()));
    await trainer.runAt(setup, checkpoint, (learner) => learner.checkSize());
    const samples = withSamples && seed === 0 ? 'tenths' : undefined;
    while (!isOver(setup.config, checkpoint)) {
      const bunch = await trainer.advance(setup, checkpoint, { milliseconds: REPORT_EVERY, samples });
      runs[seed] = bunch.reduce(withProgress, runs[seed]);
      checkpoint = runs[seed].checkpoint!;
    }
    const evaluations = await trainer.runAt(setup, checkpoint, (learner) => learner.evaluate());
    runs[seed] = { ...runs[seed], checkpoint, ...evaluations };
  }

  const { workers } = usePreferences.getState();
  const onNotice = (text: string): void => notify({ topic: 'device', text, tone: 'warning' });
  const trainers = range(Math.min(workers, MAX_LEARNERS, waiting.length)).map(
    () => new Trainer({ ...chosenBackend(start[0][0].config), workers: 0, onNotice }),
  );
  const timer = setInterval(report, REPORT_EVERY);
  const end = (): void => {
    signal.removeEventListener('abort', end);
    clearInterval(timer);
    for (const trainer of trainers) trainer.close();
    report();
  };
  signal.addEventListener('abort', end);
  await shareOut(waiting, trainers, train).finally(() => signal.aborted || end());
}

/** Always 1, 2, 3 and so on, so that nobody picks them. */
export function firstSeeds(count: number): number[] {
  return range(count).map((index) => index + 1);
}
