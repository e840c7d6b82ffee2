import { stepInName, type Format } from '../format';
import { decoded } from '../json';
import { readChoice, readExchanges, type Message } from '../messages';
import { STEPS } from '../names';
import { at, has, isRow, need, rowsIn, toName, toScore, type Row } from '../values';

function readItems(items: Row[]): Message[] {
  const isSampled = (item: Row): boolean => has(item, 'finish_reason') || item.trainable === true;
  // A log that marks nothing as sampled, such as one of plain messages, is all the agent's.
  const marked = items.some(isSampled);
  return items.map((item) => ({ ...readChoice(item), masked: marked && !isSampled(item) }));
}

/** JSONL with a group per line, or parquet with a trajectory per row. */
export const art: Format = {
  name: 'art',
  hasWholeGroups: true,
  matches: (row) =>
    (Array.isArray(row.trajectories) &&
      rowsIn(row.trajectories)
        .slice(0, 1)
        .some((one) => has(one, 'messages_and_choices') || has(one, 'exchanges'))) ||
    (has(row, 'group_index', 'messages', 'reward') && !STEPS.some((name) => has(row, name))) ||
    has(row, 'group_index', 'trajectory_json'),
  records: (row) => (has(row, 'group_index') ? [row] : rowsIn(need(row, 'trajectories'))),
  open: (source) => (record, line) => {
    // Newer files hold the whole trajectory as JSON, and the columns beside it may be empty.
    const whole = decoded(record.trajectory_json);
    const trajectory = isRow(whole) ? { ...record, ...whole } : record;
    if (rowsIn(trajectory.additional_histories).length > 0)
      source.remark('Additional histories are left out: only the main history of each trajectory is shown.');
    const items = rowsIn(decoded(trajectory.messages_and_choices ?? trajectory.messages));
    const exchanges = rowsIn(at(trajectory, 'exchanges.chat_completions'));
    const split = /trajectories\/([^/]+)\/[^/]+$/.exec(source.path)?.[1];
    return {
      group: toName(trajectory.group_index ?? line()),
      step: stepInName(source.path),
      messages: exchanges.length > 0 ? readExchanges(exchanges) : readItems(items),
      score: toScore(trajectory.reward),
      fields: split ? { split } : undefined,
    };
  },
};
