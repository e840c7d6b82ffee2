import { splitMarked } from '../flattened';
import { stepInName, type Format } from '../format';
import { readMessages } from '../messages';
import { has, need, toName, toNumber, toScore } from '../values';

/** The label of a token that is not trained on. */
const IGNORED = -100;

/** A line is a group, with a list for each field. */
export const atropos: Format = {
  name: 'atropos',
  matches: (row) => Array.isArray(row.scores) && has(row, 'tokens', 'masks'),
  records(group) {
    const itemOf = (list: unknown, index: number): unknown => (Array.isArray(list) ? list[index] : undefined);
    return [need(group, 'scores')].flat().map((score, index) => {
      const mask = itemOf(group.masks, index);
      const tokens = Array.isArray(mask) ? mask.filter((label) => label !== IGNORED).length : undefined;
      return {
        score,
        tokens,
        messages: itemOf(group.messages, index),
        advantage: itemOf(group.advantages, index),
      };
    });
  },
  open: (source) => (record, line) => {
    const { messages } = record;
    const marked =
      typeof messages === 'string' ? splitMarked(messages, 'user') : readMessages(messages, 'assistant');
    return {
      group: toName(line + 1),
      step: stepInName(source.path),
      // Text with no markers cannot be told into prompt and reply.
      messages:
        typeof messages === 'string' && marked.length === 1 ? [{ ...marked[0], role: 'assistant' }] : marked,
      score: toScore(record.score),
      tokens: toNumber(record.tokens),
      advantage: toNumber(record.advantage),
    };
  },
};
