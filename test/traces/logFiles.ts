import { readLogs } from '../../src/traces/logs';
import { rolloutReward, turnsOf } from '../../src/core/rollout';

export const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** `files` maps paths to text, bytes, or rows to write as JSONL. */
export function read(files, columns = undefined) {
  const blobOf = (content) => new Blob([Array.isArray(content) ? lines(content) : content]);
  return readLogs(
    Object.entries(files).map(([path, content]) => ({ path, blob: blobOf(content) })),
    { columns },
  );
}

export const rewardsOf = ({ groups }) => groups.map((group) => group.rollouts.map(rolloutReward));
export const firstTurns = ({ groups }) => turnsOf(groups[0].rollouts[0]);

export const user = (content) => ({ role: 'user', content });
export const agent = (content, more = {}) => ({ role: 'assistant', content, ...more });

/** A group from each rollout's rewards by turn. A turn can also be given as its fields. */
export function groupOf(rollouts, more = {}) {
  const turnOf = (turn, index) => ({
    observation: '',
    action: `action ${index}`,
    tokens: 1,
    ...(typeof turn === 'number' ? { reward: { outcome: turn } } : { reward: {}, ...turn }),
  });
  return {
    id: 'g',
    rollouts: rollouts.map((turns) => ({
      episodes: [{ kind: 'solve', position: 0, stop: 'failure', turns: (turns ?? [{}]).map(turnOf) }],
      ...(turns === null && { unscored: 'the judge timed out' }),
    })),
    ...more,
  };
}
