import { stepInName, type Format } from '../format';
import { decoded } from '../json';
import { readMessage, type Message } from '../messages';
import { has, isRow, need, rowsIn, toName, toScore, type Row } from '../values';

function readItems(items: Row[]): Message[] {
  const isSampled = (item: Row): boolean => has(item, 'finish_reason') || item.trainable === true;
  // A log that marks nothing as sampled, such as one of plain messages, is all the agent's.
  const marked = items.some(isSampled);
  return items.map((item) => ({
    ...readMessage(isRow(item.message) ? { ...item, ...item.message } : item),
    masked: marked && !isSampled(item),
  }));
}

/** JSONL with a group per line, or parquet with a trajectory per row. */
export const art: Format = {
  name: 'art',
  matches: (row) => Array.isArray(row.trajectories) || has(row, 'group_index', 'messages'),
  records: (row) => (has(row, 'group_index') ? [row] : rowsIn(need(row, 'trajectories'))),
  open: (source) => (trajectory, line) => {
    if (rowsIn(trajectory.additional_histories).length > 0)
      source.remark('Additional histories are left out: only the main history of each trajectory is shown.');
    return {
      group: toName(trajectory.group_index ?? line),
      step: stepInName(source.path),
      messages: readItems(rowsIn(decoded(trajectory.messages_and_choices ?? trajectory.messages))),
      score: toScore(trajectory.reward),
    };
  },
};
