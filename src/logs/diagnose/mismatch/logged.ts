/** Holds a trainer's own advantages against the known methods, options, reward weights and faults. */
import { whole } from '../../../core/format';
import { bestFirst, bucketed } from '../../../core/lists';
import { maximum, sum } from '../../../core/math';
import type { Pause } from '../../inspect/pass';
import { weightsText } from '../../read/weights';
import type { GroupFacts, RolloutFacts } from '../facts';
import { during, figure, outOf, SAME_WITHIN, spanOf, where, type Finding } from '../finding';
import { explanationsOf, faultsOf, misfitsOf, type Explanation, type Setting } from './explanations';
import { patternOf } from './patterns';
import { gapOf, NEARLY, placeOf, rowsOf, type Predicted, type Row } from './rows';

const MOST_STEPS = 12;
const MOST_ROLLOUTS = 6000;

/** An unscored rollout's logged advantage may be NaN. */
const distanceOf = ({ loggedGap = 0 }: RolloutFacts): number => (Number.isFinite(loggedGap) ? loggedGap : 0);

/** Some steps, spread over the run, that have about `MOST_ROLLOUTS` rollouts in all. */
function someOf<Item>(steps: Item[][], size: number): Item[][] {
  const room = Math.min(MOST_STEPS, Math.ceil(MOST_ROLLOUTS / size));
  return steps.filter((_, at) => at % Math.ceil(steps.length / room) === 0);
}

interface Trial {
  explanation: Explanation;
  /** The rows that it does not reproduce, and its largest distance from the others. */
  misfits: number;
  gap: number;
}

/** It gives up once more than `allowed` rows do not fit, or, unless any number is allowed, most of those seen. */
async function tried(explanation: Explanation, tables: Row[][], allowed: number): Promise<Trial> {
  const trial = { explanation, misfits: 0, gap: 0 };
  let seen = 0;
  for (const rows of tables) {
    const predicted = await explanation.predict(rows);
    const gaps = rows.map((row, at) => (predicted ? gapOf(row, predicted[at]) : Infinity));
    trial.misfits += gaps.filter((gap) => gap === Infinity).length;
    trial.gap = maximum(gaps.filter(Number.isFinite), trial.gap);
    seen += rows.length;
    if (trial.misfits > allowed || (allowed < Infinity && trial.misfits > 0.6 * seen))
      return { ...trial, misfits: Infinity };
  }
  return trial;
}

/** The first round's explanations that fit every row, the best first. If there are none, the healthy one that fits the most. */
async function search(setting: Setting, tables: Row[][], pause?: Pause): Promise<Explanation[]> {
  let closest: Trial | undefined;
  for await (const round of explanationsOf(setting, tables.flat())) {
    const fitting: Trial[] = [];
    // The usual methods are cheap, so they are followed through steps in which a fault hides them.
    const isFirst = closest === undefined;
    for (const explanation of round) {
      const trial = await tried(
        explanation,
        tables,
        explanation.isFault ? 0 : isFirst ? Infinity : closest!.misfits,
      );
      if (trial.misfits === 0) fitting.push(trial);
      if (!explanation.isFault && trial.misfits < (closest?.misfits ?? Infinity)) closest = trial;
      await pause?.(1);
    }
    if (fitting.length === 0) continue;
    const ranked = fitting[0].explanation.isFault
      ? fitting
      : bestFirst(fitting, ({ gap }) => -Math.max(gap, SAME_WITHIN));
    return ranked.map(({ explanation }) => explanation);
  }
  return [closest!.explanation];
}

function explainedBy(
  [{ did, more, isFault, cause, credit, weights, report, action }, ...others]: Explanation[],
  extent: string,
): Omit<Finding, 'kind' | 'rollouts'> {
  const rivals =
    isFault && others.length > 0
      ? ` With these rollouts, this fits too: the trainer ${others.map((other) => other.did).join(', or ')}.`
      : '';
  return {
    severity: isFault ? 'problem' : 'note',
    title: `The trainer ${did}`,
    detail: `${extent} ${more}${rivals}`,
    ...{ cause, credit, weights, report, action },
  };
}

function reproduced({ log }: Setting, groups: GroupFacts[], largest: number, by?: Explanation): Finding {
  const rollouts = where(groups, ({ loggedGap }) => loggedGap !== undefined);
  const lacking = where(groups, ({ loggedGap, isPeer }) => isPeer && loggedGap === undefined).length;
  const weights =
    log.format === 'trl' && Object.values(log.columns.reward ?? {}).some((weight) => weight !== 1)
      ? log.columns.reward
      : undefined;
  const sentences = [
    `These settings give the log's own advantage for all ${whole(rollouts.length)} rollouts that have one, within ${figure(Math.max(largest, SAME_WITHIN))}.`,
    lacking > 0 && `The log has none for ${whole(lacking)} others.`,
    by?.credit && `The trainer ${by.did}, and the rest is its ε or its rounding.`,
    weights && `Its reward is ${weightsText(weights)}, which is used here too. Nothing is wrong.`,
  ];
  return {
    kind: 'logged',
    severity: 'note',
    title: 'The logged advantages are reproduced',
    detail: sentences.filter(Boolean).join(' '),
    rollouts,
    ...(weights && { cause: 'reward-weights', weights }),
  };
}

/** `groups` are those looked at, and `all` the whole log's. */
export async function loggedFinding(
  setting: Setting,
  groups: GroupFacts[],
  all: GroupFacts[],
  pause?: Pause,
): Promise<Finding | undefined> {
  const having = where(groups, ({ loggedGap }) => loggedGap !== undefined).length;
  if (having === 0) return undefined;
  const largest = maximum(groups.map(({ rollouts }) => maximum(rollouts.map(distanceOf))));
  if (largest <= SAME_WITHIN) return reproduced(setting, groups, largest);

  // The search is made on some of the steps that differ, each one whole, as a batch can matter.
  const stepsOver = (gap: number): Set<number | undefined> =>
    new Set(
      groups.filter(({ rollouts }) => rollouts.some((one) => distanceOf(one) > gap)).map(({ step }) => step),
    );
  const [differing, inView] = [stepsOver(largest > NEARLY ? NEARLY : SAME_WITHIN), new Set(groups)];
  const steps = bucketed(all, ({ step }) => step).filter((own) => own.some((group) => inView.has(group)));
  const size = sum(steps[0].map(({ rollouts }) => rollouts.length));
  const tables = someOf(
    steps.filter(([{ step }]) => differing.has(step)),
    size,
  ).map((step) => rowsOf(setting.log, step.slice(0, MOST_ROLLOUTS)));
  const found = await search(setting, tables, pause);
  if (largest <= NEARLY) return reproduced(setting, groups, largest, found[0]);

  const whereIn = (some: Pick<GroupFacts, 'step'>[], finding: Omit<Finding, 'kind'>): Finding => {
    const [span, run] = [spanOf(some), spanOf(groups)];
    const isPart =
      span && run && finding.severity !== 'note' && 4 * (span[1] - span[0] + 1) <= 3 * (run[1] - run[0] + 1);
    return { kind: 'logged', ...(isPart ? during(finding, some) : finding) };
  };
  const apart = where(groups, (one) => distanceOf(one) > NEARLY);
  const extent = `These settings give another advantage than the log for ${outOf(apart.length, having, 'rollout')}, by up to ${figure(largest)}.`;
  const plainly = (): Finding =>
    whereIn(
      [...differing].map((step) => ({ step })),
      { ...explainedBy(found, extent), rollouts: apart },
    );
  if (found[0].isFault) return plainly();

  // A method that fits some steps is held against all of them, as a fault may start late or strike once.
  const [unexplained, misfits, expected] = [[] as Row[][], [] as Row[], new Map<Row, Predicted>()];
  for (const step of steps) {
    const rows = rowsOf(setting.log, step);
    const predicted = await found[0].predict(rows);
    const own = misfitsOf(rows, predicted).filter((row) => inView.has(row.facts) && !isLoneAndRaw(row));
    await pause?.(1);
    if (own.length === 0) continue;
    unexplained.push(rows);
    for (const row of own) misfits.push(row);
    rows.forEach((row, at) => expected.set(row, predicted?.[at] ?? NaN));
  }
  if (misfits.length === 0) return plainly();

  const closest = found[0].did.replace(/^used /, '').replace(/^took (.*) for the reward$/, 'the reward $1');
  const faults: Explanation[] = [];
  const evidence = someOf(unexplained, size);
  for (const fault of faultsOf(evidence.flat()))
    if ((await tried(fault, evidence, 0)).misfits === 0) faults.push(fault);
  const rows = unexplained
    .flat()
    .filter(({ facts, logged }) => inView.has(facts) && logged.some((one) => one !== undefined));
  const { rows: telling = misfits, ...finding } =
    faults.length > 0
      ? {
          ...explainedBy(
            faults,
            `${outOf(misfits.length, having, 'rollout')} have another advantage than ${closest} gives.`,
          ),
          rows: undefined,
        }
      : patternOf({ rows, misfits, expected, closest, having });
  if (finding.cause === 'unknown')
    finding.detail = `No known method, option or fault gives them. ${finding.detail}`;
  return whereIn(
    telling.map(({ facts }) => facts),
    { ...finding, rollouts: telling.map(placeOf) },
  );
}

/** verl gives a rollout with no peer its raw reward, by design. */
function isLoneAndRaw(row: Row): boolean {
  const { rollouts } = row.facts;
  return !rollouts.some(({ isPeer }, at) => isPeer && at !== row.at) && gapOf(row, row.reward) < Infinity;
}
