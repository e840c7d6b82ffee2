import type { Format } from '../format';
import { TURNS } from '../names';
import { splitMarked } from '../flattened';
import { readExchanges } from '../messages';
import { withUsual } from '../usual';
import {
  at,
  excerpt,
  has,
  hashOf,
  isRow,
  need,
  rowsIn,
  toName,
  toNumber,
  toScore,
  toText,
  type Row,
} from '../values';

/** `step_<N>/train_trajectories.jsonl`: a rollout's last request, whose prompt holds the turns before it. */
export const agentLightning: Format = {
  name: 'agent-lightning',
  matches: (row) =>
    has(row, 'rollout_id', 'reward', 'prompt', 'response') &&
    typeof row.prompt === 'string' &&
    !TURNS.some((name) => has(row, name)) &&
    Object.keys(row).length <= 6 &&
    splitMarked(row.prompt, '').some(({ role }) => role === 'user'),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const messages = [
        ...splitMarked(toText(need(row, 'prompt')), 'user'),
        ...splitMarked(toText(row.response), 'assistant'),
      ];
      return usual({ messages, score: toScore(row.reward) }, row);
    };
  },
};

/** The archive of its earlier versions: a rollout a line, with the events of all its attempts. */
export const agentLightningArchive: Format = {
  name: 'agent-lightning',
  matches: (row) => isRow(row.rollout) && has(row.rollout, 'rollout_id') && Array.isArray(row.events),
  open: () => (row) => {
    const rollout = need(row, 'rollout');
    const events = rowsIn(row.events);
    const attempt = at(rollout, 'succeeded_attempt_id') ?? events.at(-1)?.attempt_id;
    const dataOf = (type: string): Row[] =>
      rowsIn(
        events
          .filter((event) => event.event_type === type && event.attempt_id === attempt)
          .map(({ data }) => data),
      );
    const status = toText(at(rollout, 'status'));
    const task = `input-${hashOf(toText(at(rollout, 'input')))
      .toString(36)
      .slice(0, 6)}`;
    return {
      group: toName(at(rollout, 'metadata.data_id') ?? at(rollout, 'metadata.sample_idx_in_batch')) ?? task,
      task,
      step: toNumber(at(rollout, 'metadata.batch_idx')),
      messages: readExchanges(dataOf('model_request')),
      score: toScore(dataOf('reward').at(-1)?.value),
      error: /fail|cancel/.test(status) ? excerpt(at(rollout, 'error_message') ?? status, 80) : undefined,
    };
  },
};
