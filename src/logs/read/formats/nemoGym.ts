import type { Format } from '../format';
import { asPrompt, callOf, callText, contentText, readMessage, type Message } from '../messages';
import { withUsual } from '../usual';
import { at, has, need, rowsIn, toName, toNumbers, toScore, toText, type Row } from '../values';

function readItem(item: Row): Message {
  if (item.type === 'function_call_output') return { role: 'tool', text: contentText(item.output) };
  if (item.type === 'reasoning') return { role: 'assistant', text: '', reasoning: contentText(item.summary) };
  const logprobs = toNumbers(item.generation_log_probs);
  if (item.type !== 'function_call') return { ...readMessage(item), logprobs };
  return { role: 'assistant', text: callText(callOf(item)), calls: [callOf(item)], logprobs };
}

/** The Responses API lists a turn's reasoning, text and calls as items of their own. */
function readItems(items: unknown): Message[] {
  if (typeof items === 'string') return [{ role: 'user', text: items }];
  const messages: Message[] = [];
  for (const next of rowsIn(items).map(readItem)) {
    const last = messages.at(-1);
    if (last?.role !== 'assistant' || next.role !== 'assistant') messages.push(next);
    else {
      last.text = [last.text, next.text].filter(Boolean).join('\n');
      last.calls = [...(last.calls ?? []), ...(next.calls ?? [])];
      last.reasoning ||= next.reasoning;
      last.logprobs ??= next.logprobs;
    }
  }
  return messages;
}

export const nemoGym: Format = {
  name: 'nemo-gym',
  matches: (row) => has(row, 'responses_create_params', 'response'),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const task = toName(row._ng_task_index);
      const messages = [
        ...asPrompt(readItems(at(need(row, 'responses_create_params'), 'input'))),
        ...readItems(at(row, 'response.output')),
      ];
      const isCut = at(row, 'response.incomplete_details.reason') === 'max_output_tokens';
      const error = toText(at(row, 'response.error.message')) || undefined;
      return usual(
        {
          group: task,
          task,
          messages,
          score: toScore(row.reward),
          stop: isCut ? 'truncated' : undefined,
          error,
        },
        row,
      );
    };
  },
};
