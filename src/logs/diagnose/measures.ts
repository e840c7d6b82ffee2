/** What can be read off a rollout by name: the lab's own measures, its reward's parts, and the log's fields. */
import { flatMapped } from '../../core/lists';
import { sum } from '../../core/math';
import { turnsOf, type Fields } from '../../core/rollout';
import { sampleVariance } from '../../core/statistics';
import type { Columns } from '../read/format';
import { GROUPS, ROLLOUTS, STEPS, TURNS } from '../read/names';
import type { GroupFacts, RolloutFacts } from './facts';

export type Reading = (rollout: RolloutFacts, group: GroupFacts) => Fields[string] | undefined;

const OWN: Record<string, Reading> = {
  reward: ({ reward }) => reward ?? undefined,
  advantage: ({ isPeer, advantage }) => (isPeer ? advantage : undefined),
  length: ({ length }) => length,
  turns: ({ turns }) => turns,
  truncated: ({ truncated, outOfTurns }) => truncated || outOfTurns,
  unscored: ({ reward }) => reward === null,
  repeating: ({ repeats }) => repeats,
  flat: (_, { flat }) => flat,
  stop: ({ recorded }) => recorded.episodes.at(-1)?.stop,
  step: (_, { step }) => step,
  group: (_, { id }) => id,
  task: (_, { task }) => task,
};

/** A field whose name the lab uses too is known by this in front of it. */
const LOGGED = 'log.';
const PART = 'part.';

/** It is the lab's, or a part of the reward, and so no field of the log. */
export const isOwnMeasure = (name: string): boolean => Object.hasOwn(OWN, name) || name.startsWith(PART);

export function readingOf(name: string): Reading {
  if (Object.hasOwn(OWN, name)) return OWN[name];
  const [field, part] = [name.startsWith(LOGGED) ? name.slice(LOGGED.length) : name, name.slice(PART.length)];
  if (name.startsWith(PART))
    return ({ recorded, reward }) =>
      reward === null
        ? undefined
        : sum(turnsOf(recorded).map((turn) => (Object.hasOwn(turn.reward, part) ? turn.reward[part] : 0)));
  return ({ recorded: { fields } }) => (fields && Object.hasOwn(fields, field) ? fields[field] : undefined);
}

export interface Named {
  name: string;
  numeric: boolean;
  /** All of them, if they are few enough to split by. */
  values?: Fields[string][];
  /** It comes from the log, and neither names a rollout nor gives its reward. */
  isLogged: boolean;
}

const MOST_VALUES = 24;
/** A log that keys its fields by id has no end of names. */
const MOST_NAMES = 5000;
const LOOKED_AT = 4000;
const BOOKKEEPING = new RegExp(
  `^(${[...GROUPS, ...ROLLOUTS, ...STEPS, ...TURNS, 'advantage', 'trial'].join('|')})$|(^|[._])(id|uu?id|idx|index|epoch|seed|rank|timestamp|start|end|start_time|end_time|created|at)$`,
  'i',
);

/** Every name that can be filtered, charted or split by. */
export function catalogueOf(groups: GroupFacts[], { reward = {} }: Columns): Named[] {
  const every = Math.ceil(groups.length / LOOKED_AT);
  const sample = groups.filter((_, index) => index % every === 0);
  const [fields, parts] = [new Set<string>(), new Set<string>()];
  for (const { recorded } of flatMapped(sample, ({ rollouts }) => rollouts)) {
    for (const name in recorded.fields) if (fields.size < MOST_NAMES) fields.add(name);
    for (const turn of turnsOf(recorded))
      for (const name in turn.reward) if (parts.size < MOST_NAMES) parts.add(name);
  }
  const isRewardAlone = (field: string): boolean =>
    field === 'reward' || (Object.keys(reward).length === 1 && Object.hasOwn(reward, field));
  const names = [
    ...Object.keys(OWN),
    ...(parts.size > 1 ? [...parts].map((part) => PART + part) : []),
    ...[...fields].flatMap((field) =>
      ['step', 'group'].includes(field) || (parts.size > 1 && parts.has(field))
        ? []
        : Object.hasOwn(OWN, field)
          ? LOGGED + field
          : field,
    ),
  ];
  return names.map((name) => {
    const [read, values, field] = [readingOf(name), new Set<Fields[string]>(), name.replace(LOGGED, '')];
    for (const group of sample) {
      for (const rollout of group.rollouts) values.add(read(rollout, group) ?? '');
      if (values.size > MOST_VALUES + 1) break;
    }
    values.delete('');
    return {
      name,
      numeric: values.size > 0 && [...values].every((value) => typeof value !== 'string'),
      values:
        values.size <= MOST_VALUES
          ? [...values].sort((a, b) => `${a}`.localeCompare(`${b}`, 'en', { numeric: true }))
          : undefined,
      isLogged: !Object.hasOwn(OWN, name) && !BOOKKEEPING.test(field) && !isRewardAlone(field),
    };
  });
}

export interface Point {
  step: number;
  value: number;
  /** The rollouts and groups behind it. */
  count: number;
  groups: number;
  /** The variance among those groups' means. */
  variance?: number;
}

export interface Series {
  /** In order of step. Groups with no step are left out. */
  points: Point[];
  /** The standard deviation over all the rollouts. */
  spread: number;
}

export function seriesOf(groups: GroupFacts[], read: Reading): Series {
  const byStep = new Map<number, Point>();
  const means = new Map<number, number[]>();
  let [count, total, squares] = [0, 0, 0];
  for (const group of groups) {
    const { step } = group;
    if (step === undefined) continue;
    const point = byStep.get(step) ?? byStep.set(step, { step, value: 0, count: 0, groups: 0 }).get(step)!;
    const [before, earned] = [point.count, point.value];
    for (const rollout of group.rollouts) {
      const given = read(rollout, group);
      if (given === undefined || typeof given === 'string') continue;
      const value = Number(given);
      point.value += value;
      point.count++;
      total += value;
      squares += value ** 2;
    }
    count += point.count - before;
    if (point.count === before) continue;
    point.groups++;
    (means.get(step) ?? means.set(step, []).get(step)!).push((point.value - earned) / (point.count - before));
  }
  const points = [...byStep.values()].filter((point) => point.count > 0).sort((a, b) => a.step - b.step);
  return {
    points: points.map((point) => ({
      ...point,
      value: point.value / point.count,
      variance: sampleVariance(means.get(point.step)!),
    })),
    spread: Math.sqrt(Math.max(0, squares / count - (total / count) ** 2)) || 0,
  };
}
