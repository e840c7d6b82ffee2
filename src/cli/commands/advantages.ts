import { json } from 'node:stream/consumers';
import { Command } from 'commander';
import type { Need } from '../../algorithms/advantages/estimator';
import { InputError, messageOf } from '../../core/errors';
import { turnsOf, type Group } from '../../core/rollout';
import { backendReady } from '../../library/backend';
import { fromPlain } from '../../library/plain';
import { creditGroups } from '../../logs/inspect/credit';
import { scoringOf } from '../../logs/inspect/scoring';
import type { Registry } from '../../training/registry';
import { readChanges, setOption } from '../options';
import { withEstimator } from '../ownFiles';

/** A trainer learns from the answer, so what Inspect would only warn of is refused. */
function refuseUnmet(title: string, needs: Need[], groups: Group[]): void {
  const turns = groups.flatMap(({ rollouts }) => rollouts.flatMap(turnsOf));
  const isMet = (need: Need): boolean =>
    need === 'critic'
      ? turns.every(({ value, masked }) => masked || value !== undefined)
      : ['states', 'actions', 'batch'].includes(need);
  const unmet = needs.find((need) => !isMet(need));
  if (unmet) throw new InputError(`${title} needs "${unmet}", which these rollouts do not have.`);
}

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
  refuseUnmet(title, needs, groups);
  await backendReady();
  const credits = await creditGroups(groups, credit, registry.estimators, false);
  const answer = credits.map((group) => group.map((turns) => turns.map(({ advantage }) => advantage)));
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}

export const advantagesCommand = (registry: Registry): Command =>
  new Command('advantages')
    .description("read the library's groups as JSON from standard input, and print each turn's advantage")
    .option('--estimator <name|file>', 'one of the estimators, or your own')
    .addOption(setOption())
    .action((flags) => advantages(flags, registry));
