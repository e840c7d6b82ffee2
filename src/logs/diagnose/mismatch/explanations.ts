/** Every known way to a trainer's advantages, in the order in which they are believed. */
import { bestFirst } from '../../../core/lists';
import { mean, ratio, sum } from '../../../core/math';
import { turnsOf } from '../../../core/rollout';
import { quantile } from '../../../core/statistics';
import type { Registry } from '../../../training/registry';
import { heldIn, type Opened } from '../../inspect/open';
import { scoreAll } from '../../inspect/pass';
import { DEFAULT_SCORING } from '../../inspect/scoring';
import { dot, fitWeights, weightsText } from '../../read/weights';
import { InputError } from '../../../core/errors';
import type { Finding } from '../finding';
import { readingOf, type Named } from '../measures';
import { SCALINGS } from './baselines';
import { addressOf, FAULTS } from './faults';
import {
  CENTRED_AND_WHITENED,
  clippedRloo,
  evidenceOf,
  normalisedThenSummed,
  OPTIONS,
  type Option,
} from './options';
import { gapOf, inGroups, variesByTurn, type Predicted, type Row } from './rows';

export interface Explanation extends Pick<Finding, 'cause' | 'credit' | 'weights' | 'report' | 'action'> {
  isFault: boolean;
  /** Follows "The trainer". */
  did: string;
  more: string;
  /** For one step's rows. Undefined if the log lacks what it needs. */
  predict(rows: Row[]): Promise<Predicted[] | undefined> | Predicted[];
}

export interface Setting {
  log: Opened;
  catalogue: Named[];
  registry: Registry;
}

type Credit = NonNullable<Finding['credit']>;

const healthyBy = (how: string): string => `The log's are those of ${how}, so nothing is wrong with them.`;
const RARER = ['opo', 'grpo-passk', 'reinforce++', 'gdpo', 'spa', 'gigpo', 'cod', 'per-task', 'gae'];

const ofOption = ({ name, setting, credit, advantages }: Option): Explanation => ({
  cause: 'other-estimator',
  isFault: false,
  did: `used ${name}`,
  more: healthyBy(setting ?? name),
  credit,
  predict: advantages,
});

/** TRL's mask_truncated_completions drops a cut reply from the loss, and keeps its reward in the baseline. */
const keepingCutReplies = (option: Option): Explanation => ({
  cause: 'masked-in-baseline',
  isFault: false,
  did: `used ${option.name}, and kept replies that were cut off and masked in the baseline`,
  more: healthyBy("TRL's mask_truncated_completions"),
  predict: (rows) =>
    option.advantages(rows.map((row) => ({ ...row, isPeer: row.isPeer || (row.isScored && row.isCut) }))),
});

async function advantagesUnder(
  { log, registry }: Setting,
  rows: Row[],
  settings: Credit,
): Promise<number[][] | undefined> {
  const credit = {
    ...DEFAULT_SCORING.credit,
    ...registry.estimators[`${settings.estimator}`].usual,
    ...settings,
  };
  const indices = inGroups(rows).map(([{ facts }]) => facts.index);
  try {
    const scored = await scoreAll(log, indices, { side: { ...DEFAULT_SCORING, credit } }, registry);
    return scored.flatMap(({ group, credit }) =>
      group.rollouts.map((rollout, r) =>
        turnsOf(rollout).flatMap(({ masked }, t) => (masked ? [] : credit[r][t].advantage)),
      ),
    );
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function ofEstimator(setting: Setting, credit: Credit, how = ''): Explanation {
  return {
    ...ofOption({
      name: setting.registry.estimators[`${credit.estimator}`].title + how,
      credit,
      advantages: () => [],
    }),
    predict: (rows) => advantagesUnder(setting, rows, credit),
  };
}

const GAMMAS = [0.95, 1, 0.99, 0.98, 0.97, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5];
const GIGPO_GROUPS = 4;

/** GiGPO's switches and discount are tried, and its weight ω, in which it is linear, is solved for. */
async function fittedGigpo(setting: Setting, seen: Row[]): Promise<Explanation[]> {
  const rows = inGroups(seen)
    .filter((group) => group.some(variesByTurn))
    .slice(0, GIGPO_GROUPS)
    .flat();
  const known = rows.flatMap(({ logged, turns }) =>
    logged.length > 0 ? logged : new Array(turns).fill(undefined),
  );
  const under = async (more: Credit): Promise<number[]> =>
    (await advantagesUnder(setting, rows, { estimator: 'gigpo', ...more }))?.flat() ?? [];
  const less = (values: (number | undefined)[], base: number[]): number[] =>
    values.map((value, at) => (known[at] === undefined ? 0 : value! - base[at]));
  const fits: { credit: Credit; error: number }[] = [];
  for (const gigpoStd of rows.length > 0 ? [true, false] : []) {
    const episodes = {
      rollouts: await under({ gigpoStd, stepWeight: 0 }),
      turns: await under({ gigpoStd, stepWeight: 0, episodeBaseline: 'turns' }),
    };
    if (episodes.turns.length === 0) return [];
    for (const gamma of GAMMAS) {
      const step = less(await under({ gigpoStd, gamma }), episodes.rollouts);
      for (const [episodeBaseline, episode] of Object.entries(episodes)) {
        const rest = less(known, episode);
        const stepWeight = Number(ratio(dot(rest, step), dot(step, step)).toPrecision(3));
        const error = mean(rest.map((value, at) => Math.abs(value - stepWeight * step[at])));
        if (stepWeight > 0 && stepWeight <= 100)
          fits.push({ credit: { estimator: 'gigpo', gamma, stepWeight, gigpoStd, episodeBaseline }, error });
      }
    }
  }
  return bestFirst(fits, ({ error }) => -error)
    .slice(0, 1)
    .map(({ credit }) =>
      ofEstimator(
        setting,
        credit,
        ` with one vote a ${credit.episodeBaseline === 'turns' ? 'turn' : 'rollout'}, ${credit.gigpoStd ? 'mean_std_norm' : 'mean_norm'}, γ = ${credit.gamma} and ω = ${credit.stepWeight}`,
      ),
    );
}

/** The reward as a weighted sum of the log's columns, under any of the options. A factor common to all weights is fitted too. */
function reweighted({ catalogue }: Setting, seen: Row[]): Explanation[] {
  const names = catalogue
    .filter(({ name, numeric, isLogged }) => numeric && (isLogged || name === 'log.reward'))
    .map(({ name }) => name);
  const [parts, fields] = [true, false].map((isPart) =>
    names.filter((name) => name.startsWith('part.') === isPart).slice(0, 16),
  );
  const valueOf = ({ facts, at }: Row, name: string): unknown => readingOf(name)(facts.rollouts[at], facts);
  const plain = fields.filter((name) => name !== 'log.reward');
  return [parts, plain, fields, ['reward', ...plain]].flatMap((chosen) => {
    const fitted = fitWeights(
      evidenceOf(seen, (row) => Object.fromEntries(chosen.map((name) => [name, valueOf(row, name)]))),
      chosen,
    );
    if (!fitted) return [];
    const under = ({ advantages }: Option, rows: Row[], factor: number): number[] =>
      advantages(
        rows.map((row) => ({
          ...row,
          reward:
            factor *
            sum(Object.entries(fitted).map(([name, weight]) => weight * Number(valueOf(row, name) ?? 0))),
        })),
      );
    return OPTIONS.map((option): Explanation => {
      const [sample] = bestFirst(inGroups(seen), (group) =>
        sum(group.map(({ logged }) => Math.abs(logged[0] ?? 0))),
      );
      const [unit, twice] = [1, 2].map((factor) => under(option, sample, factor));
      const logged = sample.map((row, at) => row.logged[0] ?? unit[at]);
      const isLinear = dot(twice, twice) > 3 * dot(unit, unit);
      const factor = isLinear ? Number(ratio(dot(logged, unit), dot(unit, unit)).toPrecision(3)) : 1;
      const weights = Object.fromEntries(
        Object.entries(fitted).map(([name, weight]) => [
          name.replace(/^(log|part)\./, ''),
          Number((factor * weight).toPrecision(3)),
        ]),
      );
      return {
        cause: 'reward-weights',
        weights,
        isFault: false,
        did: `took ${weightsText(weights)} for the reward`,
        more: healthyBy(`${option.name} on that reward`),
        predict: (rows) => under(option, rows, Math.abs(factor)),
      };
    });
  });
}

export const misfitsOf = (rows: Row[], predicted: Predicted[] | undefined): Row[] =>
  rows.filter((row, at) => !predicted || gapOf(row, predicted[at]) === Infinity);

export function faultsOf(seen: Row[]): Explanation[] {
  const size = Math.round(
    quantile(
      inGroups(seen).map(({ length }) => length),
      0.5,
    ),
  );
  return FAULTS.map(({ cause, did, effect, action, report, variants }) => ({
    ...{ cause, did, action },
    isFault: true,
    more: `${effect} It was reported as ${report}.`,
    report: addressOf(report),
    predict: (rows) =>
      SCALINGS.flatMap((scaling) => variants(rows, scaling, size)).find((own) =>
        rows.every((row, at) => gapOf(row, own[at]) < Infinity),
      ) ?? rows.map(() => NaN),
  }));
}

/** In rounds, of which a later one is tried only if nothing in the earlier ones fits. `seen` are the rows that they must explain. */
export async function* explanationsOf(setting: Setting, seen: Row[]): AsyncGenerator<Explanation[]> {
  yield OPTIONS.map(ofOption);
  const options = [...normalisedThenSummed(seen), CENTRED_AND_WHITENED];
  yield options.map(ofOption);
  if (seen.some(({ isCut, isPeer }) => isCut && !isPeer))
    yield [...OPTIONS, ...options].map(keepingCutReplies);
  const hasValues = heldIn(setting.log.groups).values;
  yield [
    ...faultsOf(seen),
    ...RARER.filter((name) => name !== 'gae' || hasValues).map((estimator) =>
      ofEstimator(setting, { estimator }),
    ),
  ];
  yield await fittedGigpo(setting, seen);
  yield reweighted(setting, seen);
  yield clippedRloo(seen).map(ofOption);
}
