/** Changing the length of a run that is under way. */
import { queryCost } from '../algorithms/rewards/settle';
import { range } from '../core/math';
import type { Run } from './run';

/**
 * The run, to go on to so many updates. An unbroken run of its config has the same past.
 * The cost warm-up is a share of the run, so where a new length would have priced that past
 * differently, the share changes to end the warm-up at the same update.
 */
export function withLength(run: Run, updates: number): Run {
  const { config, checkpoint } = run;
  const { rewards } = config;
  const hasSamePast = range(checkpoint?.update ?? 0).every(
    (done) => queryCost(done / config.updates, rewards) === queryCost(done / updates, rewards),
  );
  if (hasSamePast) return { ...run, config: { ...config, updates } };
  const costWarmup = Math.min(1, (rewards.costWarmup * config.updates) / updates);
  // A kept group is replayed at its share of the run, which must go with the new warm-up.
  const samples = run.samples.map(({ origin, ...sample }) => ({
    ...sample,
    ...(origin && {
      origin: { ...origin, spec: { ...origin.spec, progress: (sample.update - 1) / updates } },
    }),
  }));
  return { ...run, config: { ...config, updates, rewards: { ...rewards, costWarmup } }, samples };
}
