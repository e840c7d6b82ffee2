import type { Format } from '../format';
import { readMessage, type Message } from '../messages';
import { at, has, need, rowsIn, toName, toNumber, toScore, toText, type Row } from '../values';

function readStep({ action, thought, response, observation }: Row): Message[] {
  const command = toText(action).trim();
  const [, name, rest] = /^(\S+)\s*([^]*)$/.exec(command) ?? [];
  const reply: Message = command
    ? {
        role: 'assistant',
        text: command,
        reasoning: toText(thought).trim() || undefined,
        calls: [{ name, arguments: rest }],
      }
    : { role: 'assistant', text: toText(response) };
  return [reply, { role: 'tool', text: toText(observation) }];
}

/** A .traj file. It holds no reward unless one was added to it. */
export const sweAgent: Format = {
  name: 'swe-agent',
  matches: (row) =>
    has(row, 'info') && rowsIn(row.trajectory).some((step) => has(step, 'action', 'observation')),
  spansFiles: () => true,
  open: (source) => (row) => {
    const history = rowsIn(row.history)
      .filter(({ is_demo }) => !is_demo)
      .map(readMessage);
    const opening = history.slice(
      0,
      Math.max(
        0,
        history.findIndex(({ role }) => role === 'assistant'),
      ),
    );
    const task = toName(row.instance_id) ?? /([^/]*?)(\.traj)?(\.gz|\.zst)?$/.exec(source.path)![1];
    const exit = toText(at(row, 'info.exit_status'));
    const reward = row.reward ?? at(row, 'info.reward') ?? at(row, 'info.resolved');
    return {
      group: task,
      task,
      messages: [...opening, ...rowsIn(need(row, 'trajectory')).flatMap(readStep)],
      score: reward === undefined ? 'a SWE-agent trajectory holds no reward' : toScore(reward),
      stop: /exit_(cost|total_execution_time)/.test(exit)
        ? 'step-limit'
        : /exit_context/.test(exit)
          ? 'truncated'
          : undefined,
      tokens: toNumber(at(row, 'info.model_stats.tokens_received')),
    };
  },
};
