import { json } from 'node:stream/consumers';
import { Command } from 'commander';
import { usesForks } from '../../algorithms/advantages/options';
import { InputError, messageOf } from '../../core/errors';
import { fromPlain } from '../../library/plain';
import { scoringOf } from '../../logs/inspect/scoring';
import type { Registry } from '../../training/registry';
import { readChanges, setOption } from '../options';
import { withEstimator } from '../ownFiles';

async function advantages(flags: { estimator?: string; set?: string[] }, registry: Registry): Promise<void> {
  // What a user's estimator prints must not spoil the answer.
  console.log = console.error;
  const changes = readChanges(flags.set, { 'credit.estimator': flags.estimator }, registry);
  const foreign = Object.keys(changes).find((path) => !path.startsWith('credit.'));
  if (foreign) throw new InputError(`${foreign} has no effect on advantages. Set credit.*.`);
  const { credit } = scoringOf(await withEstimator(changes, registry), registry);
  const given = await json(process.stdin).catch((error) => {
    throw new InputError(`Standard input must be a list of groups, in JSON. ${messageOf(error)}`);
  });
  const groups = fromPlain(given);
  const { title, needs } = registry.estimators[credit.estimator];
  // Inspect would only warn, but a trainer learns from the answer.
  if (usesForks({ needs }))
    throw new InputError(`${title} needs forks, which recorded rollouts do not have.`);
  // Loaded here, or every other command would wait for tfjs too.
  const [{ backendReady }, { creditGroups }] = await Promise.all([
    import('../../library/backend'),
    import('../../logs/inspect/credit'),
  ]);
  await backendReady();
  const credits = await creditGroups(groups, credit, registry.estimators, false);
  const answer = credits.map((group) =>
    group.map((turns) => turns.map(({ advantage, byToken }) => byToken ?? advantage)),
  );
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}

export const advantagesCommand = (registry: Registry): Command =>
  new Command('advantages')
    .description("read the library's groups as JSON from standard input, and print each turn's advantage")
    .option('--estimator <name|file>', 'one of the estimators, or your own')
    .addOption(setOption())
    .action((flags) => advantages(flags, registry));
