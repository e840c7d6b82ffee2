import { updates } from '../loop';
import { withUpdate } from '../run';
import type { PretrainedPolicy } from './policy';
import type { AdapterRun } from './run';

/** The run after each further update, and last with its evaluation. Its caller may stop it. */
export async function* trainAdapter(start: AdapterRun, policy: PretrainedPolicy): AsyncGenerator<AdapterRun> {
  let run = start;
  for await (const { checkpoint, ...progress } of updates(policy, run.adapter, () => true)) {
    run = { ...withUpdate(run, progress), adapter: { ...run.adapter, ...checkpoint } };
    yield run;
  }
  if (run.after) return;
  const before = run.before ?? (await policy.evaluate('base'));
  yield { ...run, before, after: run.adapter.state ? await policy.evaluate('trained') : before };
}
