import { splitMarked } from '../flattened';
import { stepInName, type Format } from '../format';
import { readMessages, withLogprobs } from '../messages';
import { has, need, toAdvantage, toName, toNumber, toScore, whereKept } from '../values';

/** The label of a token that is not trained on. */
const IGNORED = -100;

/** A line is a group, with a list for each field. */
export const atropos: Format = {
  name: 'atropos',
  hasWholeGroups: true,
  matches: (row) => Array.isArray(row.scores) && has(row, 'tokens', 'masks'),
  records(group) {
    const itemOf = (list: unknown, index: number): unknown => (Array.isArray(list) ? list[index] : undefined);
    return [need(group, 'scores')].flat().map((score, index) => {
      const labels = itemOf(group.masks, index);
      const mask = Array.isArray(labels) ? labels.map((label) => label !== IGNORED) : undefined;
      const trained = (lists: unknown): unknown => whereKept(itemOf(lists, index), mask ?? []);
      return {
        score,
        tokens: mask?.filter(Boolean).length,
        messages: itemOf(group.messages, index),
        advantage: trained(group.advantages),
        logprobs: trained(group.inference_logprobs),
      };
    });
  },
  open: (source) => (record, line) => {
    const { messages } = record;
    const marked =
      typeof messages === 'string' ? splitMarked(messages, 'user') : readMessages(messages, 'assistant');
    // Text with no markers cannot be told into prompt and reply.
    const told =
      typeof messages === 'string' && marked.length === 1 ? [{ ...marked[0], role: 'assistant' }] : marked;
    return {
      group: toName(line() + 1),
      step: stepInName(source.path),
      messages: withLogprobs(told, record.logprobs),
      score: toScore(record.score),
      tokens: toNumber(record.tokens),
      advantage: toAdvantage(record.advantage),
    };
  },
};
