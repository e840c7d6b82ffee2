/** NeMo-RL's `train_data_step<N>.jsonl` and `val_data_step<N>.jsonl`. Each value is a batch of one. */
import { runsOf } from '../../../core/lists';
import { splitMarked } from '../flattened';
import { stepInName, type Format } from '../format';
import { isMessage, readMessages, withLogprobs, type Message } from '../messages';
import { withCap } from '../settling';
import {
  at,
  has,
  hashOf,
  toAdvantage,
  toName,
  toNumber,
  toScore,
  toText,
  whereKept,
  type Row,
} from '../values';

/** Training keeps the messages' texts without their roles: the prompt's, and then the agent's and the environment's in turn. */
function messagesOf(content: unknown[], mask: unknown[]): Message[] {
  if (isMessage(content[0])) return readMessages(content, 'user');
  const replies = runsOf(mask, Boolean).filter(([flag]) => flag);
  if (content.length === 0)
    return replies.map(({ length }) => ({ role: 'assistant', text: '', tokens: length }));
  const isCued = (text: unknown): boolean =>
    /assistant\W*(end_header_id\W*)?(<think>\s*)?$/i.test(toText(text).slice(-60));
  const cued = content.findIndex(isCued) + 1;
  const first = cued || Math.max(1, content.length - 2 * Math.max(1, replies.length));
  return content.flatMap((text, index): Message[] => {
    const isReply = index >= first && (index - first) % 2 === 0;
    const parts = splitMarked(toText(text), isReply ? 'assistant' : 'user');
    if (!isReply)
      return parts.map((part) => (part.role === 'assistant' ? { ...part, role: 'example' } : part));
    return [
      {
        role: 'assistant',
        text: parts.map((part) => part.text).join('\n'),
        tokens: replies[(index - first) / 2]?.length,
      },
    ];
  });
}

const unwrapped = (row: Row): Row =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [
      name,
      Array.isArray(value) && value.length === 1 ? value[0] : value,
    ]),
  );

export const nemoRl: Format = {
  name: 'nemo-rl',
  hasWholeGroups: true,
  matches: (row) =>
    Array.isArray(row.rewards) &&
    row.rewards.length === 1 &&
    (has(row, 'token_loss_mask') || has(row, 'content', 'idx')),
  records: (row) => [unwrapped(row)],
  open: (source) => (row) => {
    const mask = Array.isArray(row.token_loss_mask) ? row.token_loss_mask : [];
    const content = row.content === undefined ? [] : [row.content].flat();
    const isDropped = toNumber(row.sample_loss_mask) === 0;
    const messages = withLogprobs(messagesOf(content, mask), whereKept(row.generation_logprobs, mask));
    const prompt =
      content.length === 0 && Array.isArray(row.token_ids) && row.token_ids.slice(0, mask.findIndex(Boolean));
    return {
      group: /^(.+)_g\d+$/.exec(toText(row.sample_id))?.[1],
      answer: prompt ? `${hashOf(prompt.join())}` : undefined,
      step: toNumber(row.step) ?? stepInName(source.path),
      environment: toName(at(row, 'agent_ref.name')),
      messages: isDropped ? messages.map((message) => ({ ...message, masked: true })) : messages,
      // With dynamic sampling, `rewards` are those of other rows, from before the filter.
      score: toScore(row.filtered_rewards ?? row.rewards),
      advantage: toAdvantage(whereKept(row.advantages, mask)),
      textless: content.length === 0,
    };
  },
  settle: (pieces, notes) => withCap(pieces, 'input_lengths', notes),
};
