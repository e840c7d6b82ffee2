/** Why a run may not be learning, in plain words. Each check is one function over the rollouts' facts. */
import { maximum, mean, minimum, ratio, sum } from '../../core/math';
import { totalsOf, type GroupFacts, type RolloutFacts } from './facts';

export const SEVERITIES = ['problem', 'warning', 'note'] as const;

export interface Finding {
  kind: string;
  severity: (typeof SEVERITIES)[number];
  title: string;
  /** What it does to learning, and what to try. */
  detail: string;
  /** The rollouts behind it, as [group, rollout] indices. */
  rollouts: [number, number][];
}

type Check = (groups: GroupFacts[]) => Omit<Finding, 'kind'> | undefined;

function where(
  groups: GroupFacts[],
  test: (rollout: RolloutFacts, group: GroupFacts) => boolean,
): Finding['rollouts'] {
  return groups.flatMap((group, g) =>
    group.rollouts.flatMap((rollout, r): Finding['rollouts'] => (test(rollout, group) ? [[g, r]] : [])),
  );
}

function outOf(count: number, all: number, noun: string): string {
  return `${count.toLocaleString('en')} of ${all.toLocaleString('en')} ${noun}${all === 1 ? '' : 's'}`;
}

function figure(value: number): string {
  return `${Number(value.toPrecision(3))}`.replace(/^-/, '−');
}

function severityOf(share: number): Finding['severity'] {
  return share >= 0.5 ? 'problem' : share >= 0.15 ? 'warning' : 'note';
}

function commonest<Value>(values: Value[]): Value {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0][0];
}

const allOf = (groups: GroupFacts[]): RolloutFacts[] => groups.flatMap((group) => group.rollouts);

/** The rollouts that take part in their group's baseline. */
const peersOf = ({ rollouts }: GroupFacts): RolloutFacts[] =>
  rollouts.filter(({ reward, turns }) => reward !== null && turns > 0);

/** A check that counts the rollouts of some kind, and speaks once their share reaches `from`. */
function counting(
  test: (rollout: RolloutFacts) => boolean,
  title: string,
  detail: (found: RolloutFacts[], all: RolloutFacts[]) => string,
  from = 0,
): Check {
  return (groups) => {
    const all = allOf(groups);
    const found = all.filter(test);
    const share = found.length / all.length;
    if (found.length === 0 || share < from) return undefined;
    return {
      severity: severityOf(share),
      title: `${title}: ${outOf(found.length, all.length, 'rollout')}`,
      detail: detail(found, all),
      rollouts: where(groups, test),
    };
  };
}

const flat: Check = (groups) => {
  const found = groups.filter((group) => group.flat);
  if (found.length === 0) return undefined;
  const rewards = found.map(({ rollouts }) => rollouts.find(({ reward }) => reward !== null)!.reward!);
  const all = allOf(groups).flatMap(({ reward }) => reward ?? []);
  const [lowest, highest] = [minimum(all), maximum(all)];
  const at = (level: number, name: string, advice: string): string => {
    const count = rewards.filter((reward) => reward === level).length;
    return count === 0
      ? ''
      : ` ${count.toLocaleString('en')} of them ${count === 1 ? 'sits' : 'sit'} at the ${name} reward (${figure(level)}): ${advice}.`;
  };
  const advice =
    lowest === highest
      ? ` Every reward in the log is ${figure(lowest)}: check that the reward function reads the answers.`
      : at(lowest, 'lowest', 'try easier tasks, partial credit or larger groups') +
        at(highest, 'highest', 'those tasks are too easy, so filter them out');
  return {
    severity: severityOf(found.length / groups.length),
    title: `Flat rewards: ${outOf(found.length, groups.length, 'group')}`,
    detail: `Where all rollouts of a group get the same reward, a group baseline gives them all advantage 0, and they teach nothing.${advice}`,
    rollouts: where(groups, (_, group) => group.flat),
  };
};

const singletons: Check = (groups) => {
  const lone = new Set(groups.filter((group) => group.rollouts.length === 1 || peersOf(group).length === 1));
  if (lone.size === 0) return undefined;
  return {
    severity: severityOf(lone.size / groups.length),
    title: `Groups of one: ${outOf(lone.size, groups.length, 'group')}`,
    detail:
      'A rollout with no scored peer has no baseline. It gets advantage 0 here and in TRL; verl uses its raw reward. ' +
      'Sample several rollouts per task, or, if the run did, pick the field that names the group.',
    rollouts: where(groups, (_, group) => lone.has(group)),
  };
};

const uneven: Check = (groups) => {
  const usual = commonest(groups.map(({ rollouts }) => rollouts.length));
  const odd = groups.filter(({ rollouts }) => rollouts.length !== usual);
  if (odd.length === 0) return undefined;
  const merged = usual > 1 && odd.every(({ rollouts }) => rollouts.length % usual === 0);
  return {
    severity: 'warning',
    title: `Uneven sizes: ${outOf(odd.length, groups.length, 'group')}`,
    detail:
      `The usual group has ${usual} rollout${usual === 1 ? '' : 's'}, and these do not. ` +
      (merged
        ? 'Their sizes are multiples of that, so different tasks that share a prompt were probably merged here. Log a group id.'
        : 'Rollouts were dropped, or tasks were merged. A trainer that rebuilds groups by reshaping would mix their baselines.'),
    rollouts: where(groups, (_, group) => group.rollouts.length !== usual),
  };
};

const unscored = counting(
  ({ reward }) => reward === null,
  'Unscored',
  (found) =>
    `They get no credit and stay out of every baseline. The commonest reason: ${commonest(found.map((one) => one.unscored))}. ` +
    'Check that your trainer does not count them as 0, which wins whenever rewards are negative.',
);

const silent = counting(
  ({ turns, reward }) => turns === 0 && reward !== null,
  'Scored with no agent turn',
  () =>
    'They have a reward but nothing to train on, so they stay out of the baselines here. Some trainers let them shift their peers’ advantages.',
);

function comparedReward(found: RolloutFacts[], all: RolloutFacts[]): string {
  const among = new Set(found);
  const [theirs, others] = [found, all.filter((one) => !among.has(one))].map((some) =>
    some.flatMap(({ reward }) => reward ?? []),
  );
  if (theirs.length === 0 || others.length === 0) return '';
  return ` Their mean reward is ${figure(mean(theirs))}, against ${figure(mean(others))} for the rest.`;
}

function causesOf(found: RolloutFacts[]): string {
  const cut = found.filter(({ truncated }) => truncated).length;
  const causes = { 'hit a token limit or a truncation rule': cut, 'ran out of turns': found.length - cut };
  const listed = Object.entries(causes).flatMap(([cause, count]) =>
    count > 0 ? `${count.toLocaleString('en')} ${cause}` : [],
  );
  return `${listed.join(', and ')}.`;
}

const truncation = counting(
  ({ truncated, outOfTurns }) => truncated || outOfTurns,
  'Cut short',
  (found, all) =>
    causesOf(found) +
    `${comparedReward(found, all)} When many never finish, the reward measures the limit instead of the answer. Raise the limit, or loosen the rule.`,
  0.2,
);

const repeating = counting(
  ({ repeats }) => repeats,
  'Repeating tails',
  (found, all) =>
    `They end by repeating earlier actions or words exactly.${comparedReward(found, all)} This is only a proxy for a belief trap: it sees wording, not beliefs. ` +
    'With one advantage per rollout, the useful early turns share the blame. Re-score with the redundancy rule to see what a cut would change.',
);

const MIN_PEERS = 12;
const MIN_CORRELATION = 0.3;

/** The correlation of length with advantage among peers, each group standardised by itself. */
const lengthBias: Check = (groups) => {
  const standardised = (values: number[]): number[] => {
    const centre = mean(values);
    const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
    return spread < 1e-6 ? [] : values.map((value) => (value - centre) / spread);
  };
  const products = new Map<RolloutFacts, number>();
  let freedom = 0;
  for (const peers of groups.map(peersOf)) {
    const lengths = standardised(peers.map(({ length }) => length));
    const advantages = standardised(peers.map(({ push, length }) => ratio(push, length)));
    if (lengths.length === 0 || advantages.length === 0) continue;
    peers.forEach((peer, index) => products.set(peer, lengths[index] * advantages[index]));
    freedom += peers.length - 1;
  }
  const correlation = ratio(sum(products.values()), products.size);
  // Under no relation, the correlation's standard error is about 1 / √freedom.
  if (products.size < MIN_PEERS || Math.abs(correlation) < Math.max(MIN_CORRELATION, 2 / Math.sqrt(freedom)))
    return undefined;
  const [favoured, effect] = correlation > 0 ? ['longer', 'grow'] : ['shorter', 'shrink'];
  return {
    severity: Math.abs(correlation) > 0.6 ? 'warning' : 'note',
    title: `Length bias: ${favoured} rollouts get more credit`,
    detail:
      `Within groups, length and advantage correlate at ${figure(correlation)} over ${products.size.toLocaleString('en')} rollouts, so expect replies to ${effect}. ` +
      `That is fine if ${favoured} really is better here. If not, the policy can gain reward by length alone.`,
    rollouts: where(groups, (rollout) => (products.get(rollout) ?? 0) * correlation > 0),
  };
};

const MIN_LEAN = 0.1;

const negativeMean: Check = (groups) => {
  const all = allOf(groups);
  const lean = ratio(sum(all.map(({ push }) => push)), sum(all.map(({ effort }) => effort)));
  if (lean > -MIN_LEAN) return undefined;
  return {
    severity: lean < -0.25 ? 'warning' : 'note',
    title: `Negative mean advantage: ${figure(totalsOf(groups).meanAdvantage)} per token`,
    detail:
      `${Math.round(50 * (1 - lean))}% of the update's weight pushes actions down, usually because failures run longer than successes. ` +
      'Off-policy, that can destabilise training. Adaptive reweighting or a per-rollout mean in the loss evens it out.',
    rollouts: where(
      groups,
      ({ push }, group) => push < 0 && sum(group.rollouts.map((peer) => peer.push)) < 0,
    ),
  };
};

/** Above float32's rounding, and below the 3e-4 that separates verl's scaling from TRL's. */
export const SAME_WITHIN = 2e-5;

const logged: Check = (groups) => {
  const gaps = allOf(groups).flatMap(({ loggedGap }) => loggedGap ?? []);
  if (gaps.length === 0) return undefined;
  const largest = maximum(gaps);
  const differing = where(groups, ({ loggedGap = 0 }) => loggedGap > SAME_WITHIN);
  if (differing.length === 0) {
    return {
      severity: 'note',
      title: 'The logged advantages are reproduced',
      detail: `These settings give the log's own advantage for all ${gaps.length.toLocaleString('en')} rollouts that have one, within ${SAME_WITHIN}.`,
      rollouts: where(groups, ({ loggedGap }) => loggedGap !== undefined),
    };
  }
  const small = largest < 0.01;
  return {
    severity: small ? 'note' : 'warning',
    title: `Logged advantages differ: ${outOf(differing.length, gaps.length, 'rollout')}`,
    detail:
      `The largest difference is ${figure(largest)}. ` +
      (small
        ? "One so small comes from rounding, or from the ε in GRPO's scaling: try another trainer's preset."
        : 'The trainer used another estimator, scaling, reward or grouping. If none that you pick matches, it may have a fault.'),
    rollouts: differing,
  };
};

const CHECKS: Record<string, Check> = {
  flat,
  singletons,
  unscored,
  truncation,
  repeating,
  uneven,
  silent,
  'length-bias': lengthBias,
  'negative-mean': negativeMean,
  logged,
};

/** The gravest first. */
export function diagnose(groups: GroupFacts[]): Finding[] {
  if (groups.length === 0) return [];
  return Object.entries(CHECKS)
    .flatMap(([kind, check]) => {
      const finding = check(groups);
      return finding ? { kind, ...finding } : [];
    })
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
