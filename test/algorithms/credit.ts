/** Builders for small groups, and the estimators again as float64 loops. */
import { assignCredit, creditOf } from '../../src/algorithms/advantages/credit';
import { creditOptions } from '../../src/algorithms/advantages/options';
import { tabulate } from '../../src/algorithms/advantages/table';

/** A number is a turn with that reward. */
const turn = (given) => {
  const { reward = 0, ...rest } = typeof given === 'number' ? { reward: given } : given;
  return { observation: '', action: '', tokens: 1, reward: { outcome: reward }, ...rest };
};

export const episode = (turns, rest = {}) => ({
  kind: 'solve',
  position: 0,
  stop: 'success',
  turns: turns.map(turn),
  ...rest,
});
export const rollout = (...turns) => ({ episodes: [episode(turns)] });
export const outcomes = (rewards) =>
  rewards.map((reward) => (reward === null ? { ...rollout(0), unscored: 'no reward' } : rollout(reward)));

/** `tasks` holds each task's turns, and `notes` the reward of each update between them. */
export const sequence = (tasks, notes = tasks.slice(1).map(() => 0)) => ({
  episodes: tasks.flatMap((turns, position) => [
    ...(position > 0 ? [episode([notes[position - 1]], { kind: 'update', position })] : []),
    episode(turns, { position }),
  ]),
});

export async function score(rolloutsByGroup, options) {
  const groups = rolloutsByGroup.map((rollouts, index) => ({ id: String(index), rollouts }));
  const table = tabulate(groups);
  const credit = await assignCredit(table, creditOptions.parse(options));
  return {
    drift: credit.drift,
    groups: groups.map((group, index) => creditOf(group, index, credit)),
  };
}

export async function column(name, rollouts, options) {
  return (await score([rollouts], options)).groups[0].map((turns) =>
    turns.map((credit) => credit.terms[name] ?? credit[name]),
  );
}

export const advantages = (rollouts, options) => column('advantage', rollouts, options);

const total = (values) => values.reduce((a, b) => a + b, 0);
const average = (values) => total(values) / values.length;
const rewardOf = ({ turns }) => total(turns.map(({ reward }) => reward.outcome));
const solves = (episodes) => episodes.filter(({ kind }) => kind === 'solve');

const EPISODE_RETURNS = {
  cod: (episodes, at) => average([episodes[at], ...solves(episodes.slice(at + 1))].map(rewardOf)),
  'per-task': (episodes, at) => rewardOf(episodes[at]),
  'whole-sequence': (episodes) => total(episodes.map(rewardOf)) / solves(episodes).length,
};

function outcomeAdvantage(estimator, own, all) {
  if (all.length === 1) return 0;
  const centred = own - average(all);
  if (estimator === 'dr-grpo') return centred;
  if (estimator === 'rloo') return own - (total(all) - own) / (all.length - 1);
  return centred / (Math.sqrt(total(all.map((one) => (one - average(all)) ** 2)) / (all.length - 1)) + 1e-6);
}

function referenceGae(turns, gamma, lambda) {
  const deltas = turns.map(
    ({ reward, value }, t) => reward.outcome + gamma * (turns[t + 1]?.value ?? 0) - value,
  );
  return deltas.map((_, t) => total(deltas.slice(t).map((delta, j) => (gamma * lambda) ** j * delta)));
}

/** The return at turn `t` of episode `at`, or what is still to come if the episode had ended by then. */
function spaReturn({ episodes }, at, t, gamma) {
  const rest = episodes
    .slice(at)
    .flatMap(({ turns }) => turns)
    .slice(Math.min(t, episodes[at].turns.length));
  return total(rest.map(({ reward }, k) => gamma ** k * reward.outcome));
}

export function reference(rollouts, { estimator, gamma, lambda }) {
  return rollouts.map((own, index) => {
    if (estimator === 'gae')
      return referenceGae(
        own.episodes.flatMap(({ turns }) => turns),
        gamma,
        lambda,
      );
    return own.episodes.flatMap(({ turns }, at) =>
      turns.map((_, t) => {
        if (estimator in EPISODE_RETURNS) {
          const returns = rollouts.map(({ episodes }) => EPISODE_RETURNS[estimator](episodes, at));
          return returns[index] - average(returns);
        }
        if (estimator === 'spa') {
          const returns = rollouts.map((peer) => spaReturn(peer, at, t, gamma));
          const variance = average(returns.map((one) => (one - average(returns)) ** 2));
          return (returns[index] - average(returns)) / Math.sqrt(variance + 1e-6);
        }
        const returns = rollouts.map(({ episodes }) => total(episodes.map(rewardOf)));
        return outcomeAdvantage(estimator, returns[index], returns);
      }),
    );
  });
}
