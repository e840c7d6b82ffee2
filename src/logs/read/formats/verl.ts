import { exchange, type Format } from '../format';
import { padding, rewardIn, withUsual } from '../usual';
import { has, need, toName, toNumber } from '../values';

/** The v1 trainer's `<prompt uid>_<rollout>_<output index>`. The prompt's uid may hold underscores. */
const UID = /^(.+)_(\d+)_(\d+)$/;
const PADDING = /^pad[0-9a-f]{8,}$/;

export const verl: Format = {
  name: 'verl',
  isLoose: true,
  matches: (row) => has(row, 'input', 'output') && (has(row, 'score') || has(row, 'step', 'gts')),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const uid = toName(row.uid);
      const [, prompt, rollout, output] = UID.exec(uid ?? '') ?? [];
      if (PADDING.test(prompt ?? '')) return padding(source);
      const { score, byTurn } = rewardIn(row.score, 'score', source);
      // DAPO's reward manager logs its length penalty apart. Whether `score` holds it depends on the reward function.
      const [overlong, accuracy] = [toNumber(row.overlong_reward), toNumber(row.acc)];
      if (overlong && typeof score !== 'string' && !source.columns.reward) {
        const isIncluded =
          accuracy !== undefined &&
          Math.abs(accuracy + overlong - score.outcome) < 1e-6 &&
          !(accuracy === 0 && score.outcome === -1 && typeof row.acc === 'boolean');
        Object.assign(score, { overlong }, isIncluded && { outcome: accuracy });
        source.remark(
          isIncluded
            ? '"score" is taken to hold the length penalty already, where it equals "acc" plus "overlong_reward".'
            : 'Rewards are "score" plus the length penalty in "overlong_reward", which "score" may hold already.',
          [{ reward: isIncluded ? { score: 1, overlong_reward: 1 } : { score: 1 } }],
        );
      }
      const messages = exchange(need(row, 'input'), need(row, 'output'), source);
      const part = prompt === undefined ? undefined : { rollout, index: Number(output) };
      return usual({ group: prompt ?? uid, messages, score, byTurn, part }, row);
    };
  },
};
