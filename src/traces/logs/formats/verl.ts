import { exchange, stepInName, type Format } from '../format';
import { has, need, toName, toNumber, toScore } from '../values';

/** The v1 trainer's `<prompt uid>_<rollout>_<output index>`. The prompt's uid may hold underscores. */
const UID = /^(.+)_(\d+)_(\d+)$/;

export const verl: Format = {
  name: 'verl',
  matches: (row) => has(row, 'input', 'output') && (has(row, 'score') || has(row, 'step', 'gts')),
  open: (source) => (row) => {
    const uid = toName(row.uid);
    const [, prompt, rollout, output] = UID.exec(uid ?? '') ?? [];
    const score = toScore(row.score);
    // DAPO's reward manager logs its length penalty apart from the score.
    const overlong = toNumber(row.overlong_reward);
    if (overlong && typeof score !== 'string') {
      score.overlong = overlong;
      source.remark('Rewards are "score" plus the length penalty in "overlong_reward".');
    }
    return {
      group: prompt ?? uid,
      step: toNumber(row.step) ?? stepInName(source.path),
      messages: exchange(need(row, 'input'), need(row, 'output'), source),
      score,
      part: prompt === undefined ? undefined : { rollout, index: Number(output) },
    };
  },
};
