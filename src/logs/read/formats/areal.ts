/** AReaL's dumps: `rollout/<policy version>/<task>.jsonl`, with a file for each group. */
import { splitMarked } from '../flattened';
import { exchange, type Format } from '../format';
import type { Message } from '../messages';
import { atFirstStep, withCap } from '../settling';
import { has, need, rowsIn, toName, toNumber, toScore, toText, type Row } from '../values';

/** A run of tokens that the policy generated, or one that it was given. */
function readSegment({ role, text, len }: Row): Message[] {
  if (role !== 'gen')
    return splitMarked(toText(text), 'user')
      .filter((one) => one.text.trim() !== '')
      .map((one) => (one.role === 'assistant' ? { ...one, role: 'example' } : one));
  return [{ role: 'assistant', text: splitMarked(toText(text), 'assistant')[0].text, tokens: toNumber(len) }];
}

export const areal: Format = {
  name: 'areal',
  isLoose: true,
  hasWholeGroups: true,
  matches: (row) => has(row, 'task_id', 'head_version', 'tail_version', 'prompt', 'completion'),
  open: (source) => (row) => {
    const version = /(?:^|\/)(\d{1,12})\/\d+\.\w+(?:\.\w+)?$/.exec(source.path)?.[1];
    const [segments, original] = [rowsIn(row.segments), toNumber(row.original_reward)];
    if (!source.columns.reward && original !== undefined && original !== toNumber(row.reward))
      source.remark(
        '"reward" was used, which is what was trained on. "original_reward" is what the task gave.',
        [{ reward: { original_reward: 1 } }],
      );
    return {
      // It counts the groups that were sent, so it names no task at another step.
      group: toName(row.task_id),
      step: toNumber(version ?? row.tail_version),
      messages:
        segments.length > 0
          ? segments.flatMap(readSegment)
          : exchange(need(row, 'prompt'), row.completion, source),
      score: toScore(row.reward),
      tokens: toNumber(row.seqlen)! - toNumber(row.prompt_len)! || undefined,
    };
  },
  settle: (pieces, notes) => withCap(atFirstStep(pieces), 'seqlen', notes),
};
