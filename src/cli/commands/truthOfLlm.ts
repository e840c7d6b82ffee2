/** `truth RUN` for a run that a remote model played. Its forks cost money, so they are kept beside the run. */
import { InputError } from '../../core/errors';
import { fixed, plural, signed, whole } from '../../core/format';
import { mapValues } from '../../core/lists';
import { rolloutName, turnsOf } from '../../core/rollout';
import { agreementCells, AGREEMENTS, agreementsOf, type Agreement } from '../../experiments/truth/agreement';
import { advantagesOn } from '../../experiments/truth/advantages';
import { forkRun } from '../../experiments/truth/forkRun';
import {
  accountOf,
  conditionsOf,
  truthOf,
  USUAL_FORKS,
  usualRequests,
  type RolloutTruth,
  type StoredFork,
} from '../../experiments/truth/runTruth';
import { NOTHING_SPENT, tokensSpent, type Spending } from '../../policies/llm/budget';
import { startBackend } from '../../training/backend';
import type { Registry } from '../../training/registry';
import type { Run } from '../../training/run';
import { hashOf } from '../fingerprint';
import { loadForks, writeForksFile } from '../forksFile';
import { readJobFlags, type JobFlags } from '../jobOptions';
import { Keeper, paidWork } from '../keeper';
import { printable, printAside, printJson, printLine, printTable } from '../output';
import { liftFetchTimeouts } from '../patience';
import { openOutput, type OutputFlags } from '../writer';

const EXCERPT = 60;

export interface LlmTruthFlags extends JobFlags, OutputFlags {
  forks?: string;
}

function excerpt(text: string): string {
  const line = printable(text.trim().replace(/\s+/g, ' '));
  return `"${line.length > EXCERPT ? `…${line.slice(-EXCERPT)}` : line}"`;
}

function printTruths(run: Run, truths: RolloutTruth[], agreements: Agreement[]): void {
  printTable([
    ['rollout', 'reward', 'decisive turn', 'credit', 'it said', 'another reply, which ended the other way'],
    ...truths.map(({ group, rollout, reward, decisive, doubt, credits, contrast }) => {
      const record = run.samples[group].group.rollouts[rollout];
      const head = [`Group ${group + 1}, ${rolloutName(record, rollout).toLowerCase()}`, fixed(reward)];
      if (decisive === undefined) return [...head, doubt === undefined ? 'none' : 'in doubt', '', '', ''];
      const { mean, low, high } = credits[decisive];
      return [
        ...head,
        `${decisive + 1} of ${credits.length}`,
        `${signed(mean)} (${signed(low)} to ${signed(high)})`,
        excerpt(turnsOf(record)[decisive].action),
        contrast ? excerpt(contrast.turns[0].action) : '',
      ];
    }),
  ]);
  printLine('');
  printTable([
    ['estimator', ...Object.values(AGREEMENTS).map((title) => title.toLowerCase())],
    ...agreements.map((row) => [row.estimator, ...agreementCells(row)]),
  ]);
}

/** `estimators` are those that the user named, if any. */
export async function truthOfLlm(
  path: string,
  run: Run,
  estimators: string[] | undefined,
  flags: LlmTruthFlags,
  registry: Registry,
): Promise<void> {
  const job = await readJobFlags(flags, run.prompting);
  const keptAt = flags.forks ?? `${path}.forks`;
  const inputs = [path, flags.prompts];
  // --force is for --out. What was paid for is always read, and added to.
  using kept = (await openOutput(keptAt, { inputs, resumes: keptAt }))!;
  const sets = await loadForks(keptAt);
  using out = await openOutput(flags.out, { inputs: [...inputs, keptAt], force: flags.force });
  await Promise.all([startBackend('cpu'), liftFetchTimeouts()]);
  // Before any request, as an estimator may be refused.
  const advantages = await advantagesOn(run, estimators, registry);

  const set = (sets[hashOf(conditionsOf(run, job))] ??= { forks: {}, spending: {} });
  const account = accountOf(run, (name) => name in set.spending);
  const spent = set.spending[account] ?? NOTHING_SPENT;
  const usual = usualRequests(truthOf(run, {}));
  printAside(
    `Forking takes at most ${whole(Math.max(0, job.limits.maxRequests - spent.requests))} requests and ` +
      `${whole(Math.max(0, job.limits.maxTokens - tokensSpent(spent)))} tokens` +
      (spent.requests > 0 ? `, beyond the ${plural(spent.requests, 'request')} kept in ${keptAt}` : '') +
      `. ${USUAL_FORKS} forks at every turn would take about ${whole(usual)} requests.`,
  );

  const keeper = new Keeper(kept, writeForksFile);

  const earlier = { forks: set.forks, spending: spent };
  const onFork = (id: string, fork: StoredFork, soFar: Spending): void => {
    [set.forks[id], set.spending[account]] = [fork, soFar];
    keeper.keep(sets);
  };
  const { forks, spending, halt, failed } = await paidWork(keeper, (signal, reports) =>
    forkRun(run, job, earlier, { ...reports, registry, signal, onFork }),
  );
  set.spending[account] = spending;
  keeper.keep(sets);
  keeper.flush();

  const truths = truthOf(run, forks);
  const agreements = agreementsOf(truths, advantages);
  const lines = truths.flatMap(({ group, rollout, credits, decisive }) =>
    turnsOf(run.samples[group].group.rollouts[rollout]).map(({ observation, action }, turn) => ({
      ...{ group: group + 1, rollout: rollout + 1, turn: turn + 1, observation, action },
      trueCredit: credits[turn].samples > 0 ? credits[turn].mean : null,
      interval: [credits[turn].low, credits[turn].high],
      decisive: turn === decisive,
      advantages: mapValues(advantages, (own) => own[group][rollout][turn].advantage),
    })),
  );
  out?.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));

  if (flags.json)
    printJson({
      requests: spending.requests,
      usualRequests: usual,
      spending,
      halt: halt ?? null,
      failedForks: failed,
      decisive: truths.flatMap(({ group, rollout, decisive: turn, credits }) =>
        turn === undefined
          ? []
          : {
              group,
              rollout,
              turn,
              credit: credits[turn].mean,
              interval: [credits[turn].low, credits[turn].high],
            },
      ),
      values: truths.map(({ group, rollout, reward, values }) => ({ group, rollout, reward, values })),
      rows: agreements,
    });
  else {
    printTruths(run, truths, agreements);
    printLine(
      `\n${plural(spending.requests, 'request')} and ${whole(tokensSpent(spending))} tokens. A credit's interval is at 99.5%.`,
    );
  }
  if (failed > 0) printAside(`${plural(failed, 'fork')} failed, and will be tried again the next time.`);
  if (!halt) return;
  const message = `${halt}\nThe forks so far are in ${keptAt}, and the same command goes on from them.`;
  // Spending the whole budget is how a measurement usually ends.
  if (!/budget/.test(halt)) throw new InputError(message);
  printAside(message);
}
