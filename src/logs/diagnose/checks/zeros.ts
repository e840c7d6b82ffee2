/** A field of the log whose value predicts that a rollout earns nothing, as a source with no grader or a timeout does. */
import { whole } from '../../../core/format';
import { bestFirst, bucketed } from '../../../core/lists';
import { mean, sum } from '../../../core/math';
import type { Fields } from '../../../core/rollout';
import { quoted } from '../../inspect/filter';
import { GROUPS, ROLLOUTS, STEPS, TURNS } from '../../read/names';
import { correlation, surprise, type Count } from '../chance';
import type { GroupFacts, RolloutFacts } from '../facts';
import { during, figure, gravestFirst, outOf, percent, where } from '../finding';
import { isReference } from '../grading';
import { isOwnMeasure, readingOf } from '../measures';
import { byStep } from '../stretch';
import { rewardsOf, type Check, type Context, type Found } from './check';

type Value = Fields[string] | undefined;

const LOOKED_AT = 4000;
const PURITY = 0.95;
/** A grader can break in mid-run, so the search is also begun at these shares of the steps. */
const STARTS = [0, 0.25, 0.5, 0.75, 0.9];
/** The chance that a log with no such field shows one. */
const FALSE_ALARM = 0.005;
const NAMES = new Set([...GROUPS, ...ROLLOUTS, ...STEPS, ...TURNS]);
/** Of a field that differs within groups, these say how the rollout went, or where and how long it ran. */
const OUTCOME =
  /reward|score|acc(?![eo])|correct|success|pass|solved|(^|[._])(win|won|em|f1|ok|done)($|[._])|match|valid|format|advantage|return|outcome|result|verdict|grade|pred/i;
const MACHINERY =
  /time|latenc|duration|elapsed|sec(ond)?s|_m?s$|worker|host|node|rank|gpu|shard|replica|server|sandbox|region|retr|http/i;
/** No time at all is what a rollout that never ran takes. */
const CLOCK = /time|latenc|duration|elapsed|sec|_m?s$/i;
const DIFFICULTY = /difficult|level|hard|pass_?rate/i;

/** The rollouts that stand or fall together: one, or all those of a task if the field belongs to the task. */
interface Unit {
  value: Value;
  step?: number;
  isZero: boolean;
}

interface Zone {
  words: string;
  filter?: string;
  holds(value: Value): boolean;
}

const countOf = (units: Unit[]): Count => ({
  hits: units.filter(({ isZero }) => isZero).length,
  size: units.length,
});
const isPure = ({ hits, size }: Count, fewest = 3): boolean => size >= fewest && hits >= PURITY * size;

/** The values that nearly always go with a zero. */
function valueZone(name: string, units: Unit[]): Zone[] {
  const all = countOf(units);
  const values = bucketed(units, ({ value }) => value)
    .filter((own) => isPure(countOf(own)) && surprise(countOf(own), all) > 3)
    .map(([{ value }]) => value);
  if (values.length === 0 || values.length > 5) return [];
  const [only, other] = values;
  return [
    {
      words: `${name} is ${values.map((value) => value ?? 'missing').join(' or ')}`,
      filter: only !== undefined && other === undefined ? `${quoted(name)}=${quoted(`${only}`)}` : undefined,
      holds: (value) => values.includes(value),
    },
  ];
}

/** For each end of a numeric field, the threshold beyond which zeros are the least likely to be chance. */
function thresholdZones(name: string, units: Unit[]): Zone[] {
  const all = countOf(units);
  return [1, -1].flatMap((sign) => {
    const sorted = bestFirst(
      units.filter(({ value }) => typeof value === 'number'),
      ({ value }) => sign * Number(value),
    );
    let [hits, best, edge] = [0, 0, NaN];
    sorted.forEach(({ value, isZero }, at) => {
      const count = { hits: (hits += Number(isZero)), size: at + 1 };
      if (isZero && value !== sorted[at + 1]?.value && isPure(count) && surprise(count, all) > best)
        [best, edge] = [surprise(count, all), Number(value)];
    });
    if (best === 0) return [];
    return {
      words: `${name} is ${Number(edge.toPrecision(6))} or ${sign > 0 ? 'more' : 'less'}`,
      filter: `${quoted(name)}${sign > 0 ? '>=' : '<='}${edge}`,
      holds: (value) => typeof value === 'number' && sign * value >= sign * edge,
    };
  });
}

interface Predictor extends Zone {
  name: string;
  level: number;
  isOfTask: boolean;
  /** How far its surprise lies above what chance gives among so many tries. */
  margin: number;
}

function predictorsOf(name: string, level: number, groups: GroupFacts[], tries: number): Predictor[] {
  const read = readingOf(name);
  const rows = groups
    .map((group) =>
      group.rollouts.flatMap((rollout) =>
        rollout.reward === null ? [] : { value: read(rollout, group), reward: rollout.reward, group },
      ),
    )
    .filter(({ length }) => length > 0);
  const isOfTask = rows.every((own) => own.every(({ value }) => value === own[0].value));
  // A field that stays the same where rewards differ cannot be the outcome under another name.
  const mayBeOutcome =
    !(isOfTask && rows.filter(([{ group }, peer]) => peer && !group.flat).length >= 2) &&
    !MACHINERY.test(name);
  if (mayBeOutcome && OUTCOME.test(name)) return [];
  const tasks = bucketed(rows, ([{ group, value }]) => `${group.task} ${value}`);
  // A log with hardly any tasks names their family instead.
  const together = !isOfTask
    ? rows.flat().map((row) => [row])
    : tasks.length < 8
      ? rows
      : tasks.map((own) => own.flat());
  const units = together.map((own) => ({
    value: own[0].value,
    step: own.length === 1 || own[0].group === own.at(-1)!.group ? own[0].group.step : undefined,
    isZero: own.filter(({ reward }) => reward === level).length >= PURITY * own.length,
  }));
  const distinct = new Set(units.map(({ value }) => value)).size;
  return [...valueZone(name, units), ...(distinct > 2 ? thresholdZones(name, units) : [])].flatMap((zone) => {
    const inside = units.filter(({ value }) => zone.holds(value));
    // A field that only tells the time, as a learning rate does, has no peers outside in the same steps.
    const steps = new Set(inside.map(({ step }) => step));
    const peers = units.filter(({ step }) => steps.has(step) || step === undefined);
    const outside = rows.flat().filter(({ value }) => !zone.holds(value));
    const rewards = outside.map(({ reward }) => reward);
    const zeroShare = mean(rewards.map((reward) => Number(reward === level)));
    const restatesReward =
      mayBeOutcome &&
      ((zeroShare < 0.05 && new Set(rewards).size <= 2) ||
        Math.abs(
          correlation(
            outside.map(({ value }) => Number(value)),
            rewards,
          ),
        ) > 0.5);
    const needed = Math.log((tries * Math.min(distinct, 4)) / FALSE_ALARM) * (isOfTask ? 1 : 1.5);
    const margin = surprise(countOf(inside), countOf(peers)) - needed;
    return margin > 0 && zeroShare < 0.85 && !restatesReward
      ? { ...zone, name, level, isOfTask, margin }
      : [];
  });
}

function countIn(groups: GroupFacts[], { name, holds, level }: Predictor): Count {
  const read = readingOf(name);
  const inside = rewardsOf(
    groups.flatMap((group) => group.rollouts.filter((one) => holds(read(one, group)))),
  );
  return { hits: inside.filter((reward) => reward === level).length, size: inside.length };
}

function bestPredictor(
  groups: GroupFacts[],
  names: string[],
  levels: number[],
  { replies }: Context,
): Predictor | undefined {
  const every = Math.ceil(sum(groups.map(({ rollouts }) => rollouts.length)) / LOOKED_AT);
  // The golden ratio takes an even share that no period of the log can fall in with.
  const sample = groups.filter((_, at) => ((at * 0.618034) % 1) * every < 1);
  // Right answers seldom earn nothing, so among them a few zeros say more.
  const right = sample.map((group) => ({
    ...group,
    rollouts: group.rollouts.filter((one) => replies.get(one)?.grade === 'right'),
  }));
  const found = [sample, right].flatMap((among) =>
    levels.flatMap((level) => names.flatMap((name) => predictorsOf(name, level, among, 2 * names.length))),
  );
  return bestFirst(
    found,
    ({ name, margin, isOfTask }) => margin + (isOfTask || MACHINERY.test(name) ? 1e6 : 0),
  ).find((predictor) => isPure(countIn(groups, predictor)));
}

function findingOf(predictor: Predictor, groups: GroupFacts[], { replies, reference }: Context): Found {
  const { name, level, words, filter, holds, isOfTask } = predictor;
  const read = readingOf(name);
  const among = (isInside: boolean): RolloutFacts[] =>
    groups.flatMap((group) =>
      group.rollouts.filter((one) => one.reward !== null && holds(read(one, group)) === isInside),
    );
  const [inside, outside] = [among(true), rewardsOf(among(false))];
  const zeros = new Set(inside.filter(({ reward }) => reward === level));
  const graded = [...zeros].filter((one) => replies.get(one)?.grade);
  const right = new Set(graded.filter((one) => replies.get(one)!.grade === 'right'));
  const isProven = right.size >= Math.max(3, 0.1 * graded.length);
  const isHard = DIFFICULTY.test(name);
  const isSuspect = isOfTask
    ? !isHard
    : MACHINERY.test(name) && !(CLOCK.test(name) && holds(0)) && inside.length >= 0.03 * outside.length;
  const others = `Elsewhere ${percent(mean(outside.map((reward) => Number(reward === level))))} of rollouts score ${figure(level)}, and the mean is ${figure(mean(outside))}.`;
  const proof = isProven
    ? `Yet ${whole(right.size)} of ${whole(graded.length)} of their replies end in the reference, ${reference}.`
    : isOfTask
      ? 'These tasks teach nothing: either they are not graded, or none is ever solved.'
      : 'That may be the agent’s own doing, or that of whatever ran it.';
  return {
    severity: isProven ? 'problem' : isSuspect ? 'warning' : 'note',
    title: `Reward is ${figure(level)} where ${words}: ${outOf(zeros.size, inside.length, 'rollout')}`,
    detail: `${proof} ${others}`,
    action: `Check how rollouts are run and graded where ${words}.`,
    rollouts: [
      ...where(groups, (one) => right.has(one)),
      ...where(groups, (one) => zeros.has(one) && !right.has(one)),
    ],
    filter,
    fields: [name, ...(isProven ? [reference!] : [])],
  };
}

export const zeroField: Check = {
  kind: 'zero-field',
  open(context) {
    const [lowest, highest] = context.rewards;
    const levels = lowest < 0 && highest > 0 ? [0, lowest] : [lowest];
    const names = context.catalogue
      .filter(({ name, numeric }) => !(numeric && /reward|score/i.test(name)))
      .map(({ name }) => name)
      .filter((name) => !isOwnMeasure(name) && !NAMES.has(name) && !isReference(name));
    return {
      marks: ({ reward }) => levels.includes(reward!),
      judge(groups) {
        const steps = byStep(groups);
        const found = [...new Set(STARTS.map((share) => Math.floor(share * steps.length)))].flatMap(
          (start) => {
            const best = bestPredictor(
              start > 0 ? steps.slice(start).flat() : groups,
              names,
              levels,
              context,
            );
            if (!best) return [];
            const first =
              steps.findLastIndex((step, at) => at < start && !isPure(countIn(step, best), 0)) + 1;
            const later = steps.slice(first).flat();
            return first > 0
              ? during(findingOf(best, later, context), later)
              : findingOf(best, groups, context);
          },
        );
        return gravestFirst(found)[0];
      },
    };
  },
};
