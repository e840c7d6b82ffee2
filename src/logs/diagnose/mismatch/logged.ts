/** Holds a trainer's own advantages against the known estimators, scalings, reward weights and faults. */
import { bestFirst, bucketed } from '../../../core/lists';
import { maximum, sum } from '../../../core/math';
import { turnReward, turnsOf, type Rollout } from '../../../core/rollout';
import { quantile } from '../../../core/statistics';
import { fitWeights, weightsText } from '../../read/weights';
import type { Registry } from '../../../training/registry';
import type { GroupFacts } from '../facts';
import { figure, outOf, SAME_WITHIN, where, type Finding } from '../finding';
import { readingOf, type Named } from '../measures';
import { holds, type Opened } from '../../inspect/open';
import { scoreAll } from '../../inspect/pass';
import { DEFAULT_SCORING } from '../../inspect/scoring';
import { addressOf, FAULTS, scaledByBatch, SCALINGS, type Fault, type Row } from './faults';

/** Below this, a difference comes from ε or from a log that rounds. */
const NEARLY = 6e-3;
const MOST_STEPS = 12;
const MOST_ROLLOUTS = 6000;

type Credit = NonNullable<Finding['credit']>;
const SCALED: Record<string, string> = { verl: "verl's", trl: "TRL's", art: "ART's" };
const USUAL: Credit[] = [
  ...Object.keys(SCALED).map((normalisation) => ({ estimator: 'grpo', normalisation })),
  { estimator: 'dr-grpo' },
  { estimator: 'rloo' },
];
const RARER = [
  'opo',
  'grpo-passk',
  'reinforce++-baseline',
  'reinforce++',
  'gdpo',
  'spa',
  'gigpo',
  'cod',
  'per-task',
  'gae',
];

const ownTurns = (rollout: Rollout): ReturnType<typeof turnsOf> =>
  turnsOf(rollout).filter(({ masked }) => !masked);
const isNear = (logged: number | undefined, value: number): boolean =>
  logged === undefined || Math.abs(logged - value) <= NEARLY + 1e-3 * Math.abs(value);

/** The steps that the search is made on: some of those that differ, each one whole. */
function evidenceOf(log: Opened, groups: GroupFacts[], all: GroupFacts[]): GroupFacts[][] {
  const differing = new Set(
    groups
      .filter(({ rollouts }) => rollouts.some(({ loggedGap = 0 }) => loggedGap > SAME_WITHIN))
      .map(({ step }) => step),
  );
  const steps = bucketed(all, ({ step }) => step).filter(([{ step }]) => differing.has(step));
  const room = Math.min(
    MOST_STEPS,
    Math.ceil(MOST_ROLLOUTS / sum(steps[0].map(({ index }) => log.groups[index].rollouts.length))),
  );
  return steps
    .filter((_, at) => at % Math.ceil(steps.length / room) === 0)
    .map((step) => step.slice(0, MOST_ROLLOUTS));
}

/** The largest distance from a logged advantage, or Infinity if one is not near. */
async function gapUnder(
  log: Opened,
  steps: GroupFacts[][],
  settings: Credit,
  registry: Registry,
): Promise<number> {
  const credit = {
    ...DEFAULT_SCORING.credit,
    ...registry.estimators[`${settings.estimator}`].usual,
    ...settings,
  };
  const scored = await scoreAll(
    log,
    steps.flat().map(({ index }) => index),
    { side: { ...DEFAULT_SCORING, credit } },
    registry,
  ).catch(() => undefined);
  const gaps = scored?.flatMap(({ group, credit }) =>
    group.rollouts.flatMap((rollout, r) =>
      turnsOf(rollout).map(({ masked, loggedAdvantage }, t) => {
        const { advantage } = credit[r][t];
        return masked || loggedAdvantage === undefined
          ? 0
          : isNear(loggedAdvantage, advantage)
            ? Math.abs(loggedAdvantage - advantage)
            : Infinity;
      }),
    ),
  );
  return gaps ? maximum(gaps, 0) : Infinity;
}

function rowsOf(log: Opened, step: GroupFacts[]): (Row & { logged: (number | undefined)[] })[] {
  return step.flatMap(({ index }, group) => {
    const places = log.placesOf(index);
    return log.groups[index].rollouts.map((rollout, at) => {
      const [all, own] = [turnsOf(rollout), ownTurns(rollout)];
      return {
        group,
        place: places[at],
        reward: rollout.loggedReward ?? sum(all.map(turnReward)),
        lastReward: all.length > 0 ? turnReward(own.at(-1) ?? all.at(-1)!) : 0,
        turns: own.length,
        tokens: sum(own.map(({ tokens }) => tokens)),
        isScored: rollout.unscored === undefined,
        isPeer: rollout.unscored === undefined && own.length > 0,
        // A trainer may or may not zero what it masks, so only the peers must fit.
        logged: rollout.unscored === undefined ? own.map(({ loggedAdvantage }) => loggedAdvantage) : [],
      };
    });
  });
}

function fits(rows: ReturnType<typeof rowsOf>, advantages: number[]): boolean {
  return rows.every(({ logged }, at) => logged.every((one) => isNear(one, advantages[at])));
}

function weightsFor(steps: GroupFacts[][], catalogue: Named[]): Finding['weights'] {
  const names = catalogue
    .filter(({ name, numeric, isLogged }) => numeric && (isLogged || name === 'log.reward'))
    .map(({ name }) => name);
  const evidenceWith = (chosen: string[]): Parameters<typeof fitWeights>[0] =>
    steps.flat().map((group) =>
      group.rollouts.flatMap((rollout) => {
        const advantage = rollout.isPeer ? ownTurns(rollout.recorded)[0]?.loggedAdvantage : undefined;
        return advantage === undefined
          ? []
          : {
              advantage,
              values: Object.fromEntries(chosen.map((name) => [name, readingOf(name)(rollout, group)])),
            };
      }),
    );
  const [parts, fields] = [true, false].map((isPart) =>
    names.filter((name) => name.startsWith('part.') === isPart).slice(0, 16),
  );
  for (const chosen of [parts, fields.filter((name) => name !== 'log.reward'), fields]) {
    const weights = fitWeights(evidenceWith(chosen), chosen);
    if (weights)
      return Object.fromEntries(
        Object.entries(weights).map(([name, weight]) => [name.replace(/^(log|part)\./, ''), weight]),
      );
  }
  return undefined;
}

type Cause = Pick<Finding, 'cause' | 'credit' | 'weights' | 'report'> & {
  isFault: boolean;
  said: string;
  more: string;
};

const faultCause = ({ cause, did, effect, report }: Omit<Fault, 'variants'>): Cause => ({
  cause,
  isFault: true,
  said: `The trainer ${did}`,
  more: `${effect} It was reported as ${report}.`,
  report: addressOf(report),
});

const EXPLODED = {
  cause: 'exploded',
  did: 'divided by a spread that is only rounding error',
  effect:
    "Some advantages are far beyond what a group of this size can give, and they swamp the rest. Leave-one-out with a rollout's peers all equal does this.",
  report: 'NVIDIA-NeMo/RL#4161',
};

/** Every explanation that fits, the simplest first. */
async function causesOf(
  log: Opened,
  steps: GroupFacts[][],
  catalogue: Named[],
  registry: Registry,
): Promise<Cause[]> {
  const estimatorCause = (credit: Credit): Cause => {
    const name =
      registry.estimators[`${credit.estimator}`].title +
      (credit.normalisation ? ` with ${SCALED[`${credit.normalisation}`]} scaling` : '');
    return {
      cause: 'other-estimator',
      credit,
      isFault: false,
      said: `The trainer used ${name}`,
      more: 'That reproduces its advantages, so nothing is wrong with them.',
    };
  };
  const gaps = new Map<Credit, number>();
  for (const credit of USUAL) gaps.set(credit, await gapUnder(log, steps, credit, registry));
  const [usual] = bestFirst(
    USUAL.filter((credit) => gaps.get(credit)! < Infinity),
    (credit) => -gaps.get(credit)!,
  );
  if (usual) return [estimatorCause(usual)];

  const tables = steps.map((step) => rowsOf(log, step));
  const size = Math.round(
    quantile(
      steps.flat().map(({ rollouts }) => rollouts.length),
      0.5,
    ),
  );
  const causes = FAULTS.filter(({ variants }) =>
    SCALINGS.some((scaling) =>
      tables.every((rows) => variants(rows, scaling, size).some((own) => fits(rows, own))),
    ),
  ).map(faultCause);
  if (tables.every((rows) => fits(rows, scaledByBatch(rows))))
    causes.unshift({
      cause: 'other-estimator',
      isFault: false,
      said: "The trainer used GRPO, scaled by the batch's spread",
      more: 'That is TRL\'s scale_rewards="batch". It reproduces the advantages, so nothing is wrong with them.',
    });
  for (const estimator of RARER.filter((name) => name !== 'gae' || holds(log.groups, 'value')))
    if ((await gapUnder(log, steps, { estimator }, registry)) < Infinity)
      causes.push(estimatorCause({ estimator }));
  const weights = weightsFor(steps, catalogue);
  if (weights)
    causes.push({
      cause: 'reward-weights',
      weights,
      isFault: false,
      said: `The trainer's reward is ${weightsText(weights)}`,
      more: 'With those weights its advantages are reproduced, so nothing is wrong with them.',
    });
  const reach = maximum(
    tables.map((rows) =>
      Math.max(20, 2 * Math.sqrt(rows.length), 4 * maximum(rows.map(({ reward }) => Math.abs(reward)))),
    ),
  );
  if (tables.flat().some(({ logged }) => logged.some((one) => Math.abs(one ?? 0) > reach)))
    causes.push(faultCause(EXPLODED));
  return causes;
}

/** `groups` are those looked at, and `all` the whole log's. */
export async function loggedFinding(
  log: Opened,
  groups: GroupFacts[],
  all: GroupFacts[],
  catalogue: Named[],
  registry: Registry,
): Promise<Finding | undefined> {
  const having = where(groups, ({ loggedGap }) => loggedGap !== undefined);
  if (having.length === 0) return undefined;
  const largest = maximum(
    groups.map(({ rollouts }) => maximum(rollouts.map(({ loggedGap = 0 }) => loggedGap))),
  );
  const causes =
    largest > SAME_WITHIN ? await causesOf(log, evidenceOf(log, groups, all), catalogue, registry) : [];
  const [
    { said, more, isFault, ...named } = { cause: 'unknown', isFault: true, said: '', more: '' },
    ...others
  ] = causes;

  if (largest <= NEARLY) {
    const weights =
      log.format === 'trl' && Object.values(log.columns.reward ?? {}).some((weight) => weight !== 1)
        ? log.columns.reward
        : undefined;
    const sentences = [
      `These settings give the log's own advantage for all ${having.length.toLocaleString('en')} rollouts that have one, within ${figure(Math.max(largest, SAME_WITHIN))}.`,
      said && !isFault && `${said}, and the rest is its ε or its rounding.`,
      weights && `Its reward is ${weightsText(weights)}, which is used here too. Nothing is wrong.`,
    ];
    return {
      kind: 'logged',
      severity: 'note',
      title: 'The logged advantages are reproduced',
      detail: sentences.filter(Boolean).join(' '),
      rollouts: having,
      ...(weights && { cause: 'reward-weights', weights }),
    };
  }
  const rollouts = where(groups, ({ loggedGap = 0 }) => loggedGap > NEARLY);
  const extent = `These settings give another advantage than the log for ${outOf(rollouts.length, having.length, 'rollout')}, by up to ${figure(largest)}.`;
  const rivals =
    others.length > 0
      ? ` With these rollouts, this fits too: ${others.map((other) => other.said.replace(/^The/, 'the')).join('; ')}.`
      : '';
  return {
    kind: 'logged',
    severity: !isFault ? 'note' : said ? 'problem' : 'warning',
    title: said || `Logged advantages differ: ${outOf(rollouts.length, having.length, 'rollout')}`,
    detail: `${extent} ${more || 'No known estimator, scaling, reward weighting or fault reproduces them. A KL penalty in the reward, or a log that holds only part of each batch, would do this.'}${rivals}`,
    rollouts,
    ...named,
  };
}
