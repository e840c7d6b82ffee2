/** Why a run may not be learning, in plain words. Each check is one function over the rollouts' facts. */
import { maximum, mean, minimum, ratio, sum } from '../../core/math';
import { totalsOf, type GroupFacts, type RolloutFacts } from './facts';
import { figure, gravestFirst, outOf, where, type Finding } from './finding';

type Check = (groups: GroupFacts[]) => Omit<Finding, 'kind'> | undefined;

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
const peersOf = ({ rollouts }: GroupFacts): RolloutFacts[] => rollouts.filter(({ isPeer }) => isPeer);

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
  // A run that learns well solves some tasks every time, which is no alarm until they are half of them.
  const unsolved = rewards.filter((reward) => reward < highest || lowest === highest).length;
  const severity = severityOf(unsolved / groups.length);
  return {
    severity: severity === 'note' && 2 * found.length >= groups.length ? 'warning' : severity,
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
    `They get no credit and stay out of every baseline. The commonest reason: ${commonest(found.map((one) => one.recorded.unscored))}. ` +
    'Check that your trainer does not count them as 0, which wins whenever rewards are negative.',
);

const scoredErrors: Check = (groups) => {
  const isPunished = ({ reward, recorded }: RolloutFacts, group: GroupFacts): boolean =>
    reward === null && peersOf(group).some((peer) => peer.reward! > recorded.loggedReward!);
  const rollouts = where(groups, isPunished);
  if (rollouts.length === 0) return undefined;
  const all = allOf(groups);
  const errors = all.flatMap(({ recorded }) => (recorded.loggedReward === undefined ? [] : recorded));
  return {
    severity: rollouts.length >= 0.01 * all.length ? 'warning' : 'note',
    title: `Errors that may have been punished: ${outOf(rollouts.length, all.length, 'rollout')}`,
    detail:
      `They failed outside the agent (most often, ${commonest(errors.map(({ unscored }) => unscored))}), and the log gives them a reward of ${figure(commonest(errors.map(({ loggedReward }) => loggedReward!)))}, below their peers'. They are unscored here. ` +
      'If the trainer kept that reward, it pushed down whatever they did and lifted their peers. Mask such rollouts, or play them again.',
    rollouts,
  };
};

const silent = counting(
  ({ isPeer, reward }) => !isPeer && reward !== null,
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
  const cut = found.filter(({ truncated, turns }) => truncated || turns <= 1).length;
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
    'With one advantage per rollout, the useful early turns share the blame. To see whether cutting them would pay, open the Cuts tab or pass --cuts.',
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
  const products: number[] = [];
  const places: Finding['rollouts'] = [];
  let freedom = 0;
  for (const group of groups) {
    const peers = peersOf(group);
    const lengths = standardised(peers.map(({ length }) => length));
    const advantages = standardised(peers.map(({ advantage }) => advantage));
    if (lengths.length === 0 || advantages.length === 0) continue;
    peers.forEach((peer, index) => {
      products.push(lengths[index] * advantages[index]);
      places.push([group.index, group.rollouts.indexOf(peer)]);
    });
    freedom += peers.length - 1;
  }
  const correlation = mean(products);
  // Under no relation, the correlation's standard error is about 1 / √freedom.
  if (
    products.length < MIN_PEERS ||
    Math.abs(correlation) < Math.max(MIN_CORRELATION, 2 / Math.sqrt(freedom))
  )
    return undefined;
  const [favoured, effect] = correlation > 0 ? ['longer', 'grow'] : ['shorter', 'shrink'];
  return {
    severity: Math.abs(correlation) > 0.6 ? 'warning' : 'note',
    title: `Length bias: ${favoured} rollouts get more credit`,
    detail:
      `Within groups, length and advantage correlate at ${figure(correlation)} over ${products.length.toLocaleString('en')} rollouts, so expect replies to ${effect}. ` +
      `That is fine if ${favoured} really is better here. If not, the policy can gain reward by length alone.`,
    rollouts: places.filter((_, index) => products[index] * correlation > 0),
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
  'scored-errors': scoredErrors,
};

/** All the checks, or those of some kinds. The gravest comes first. */
export function diagnose(groups: GroupFacts[], kinds?: string[]): Finding[] {
  if (groups.length === 0) return [];
  return gravestFirst(
    Object.entries(CHECKS).flatMap(([kind, check]) => {
      const finding = (kinds?.includes(kind) ?? true) && check(groups);
      return finding ? { kind, ...finding } : [];
    }),
  );
}
