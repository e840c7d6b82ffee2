/** The Tinker cookbook's `*_rollout_summaries.jsonl`: lengths and rewards by turn, and whatever text the environment logged. */
import type { Format } from '../format';
import type { Message } from '../messages';
import { replyField } from '../shapes';
import { stopOf } from '../usual';
import { has, isRow, need, rowsIn, toName, toNumber, toNumbers, toScore, toText, type Row } from '../values';

function readStep({ logs: given, ac_len }: Row): Message[] {
  const logs = isRow(given) ? given : {};
  const named = (pattern: RegExp): string[] =>
    Object.keys(logs)
      .filter((name) => pattern.test(name))
      .map((name) => toText(logs[name]));
  const calls = named(/^tool_call_\d+$/);
  return [
    {
      role: 'assistant',
      text: [toText(logs.assistant_content ?? logs[replyField(logs) ?? '']), ...calls]
        .filter(Boolean)
        .join('\n'),
      calls: calls.map((call) => ({
        name: call.split('(')[0],
        arguments: call.slice(call.indexOf('(') + 1, -1),
      })),
      tokens: toNumber(ac_len),
    },
    ...named(/^tool_result_\d+$/).map((text) => ({ role: 'tool', text })),
  ];
}

export const tinker: Format = {
  name: 'tinker',
  hasWholeGroups: true,
  matches: (row) => has(row, 'group_idx', 'traj_idx', 'total_reward', 'steps'),
  open: () => (row) => {
    const steps = rowsIn(need(row, 'steps'));
    const messages = steps.flatMap(readStep);
    const score = toScore(row.total_reward);
    // The reward for the whole rollout comes on top of its turns' own.
    const byTurn = toNumbers(steps.map(({ reward }) => reward));
    if (byTurn) byTurn[byTurn.length - 1] += toNumber(row.final_reward) ?? 0;
    const metrics = isRow(steps.at(-1)?.metrics) ? (steps.at(-1)!.metrics as Row) : {};
    const stop = Object.keys(metrics)
      .map((name) => (metrics[name] ? stopOf(name.replace(/^stop\//, '')) : undefined))
      .find(Boolean);
    return {
      group: toName(row.group_idx),
      // The same place holds another task at each step.
      task: `${toText(row.iteration)}/${toText(row.group_idx)}`,
      step: toNumber(row.iteration),
      environment: toName([row.tags].flat()[0]),
      messages,
      score,
      byTurn,
      stop,
      fields: Object.fromEntries(
        Object.entries(metrics).flatMap(([name, value]) =>
          typeof value === 'number' ? [[name, value]] : [],
        ),
      ),
      textless: messages.every(({ text }) => text === ''),
    };
  },
};
