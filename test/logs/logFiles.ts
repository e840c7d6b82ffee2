import { openFiles } from '../../src/logs/inspect/open';
import { listLogs } from '../../src/cli/logFiles';
import { mean } from '../../src/core/math';
import { rolloutReward, turnsOf } from '../../src/core/rollout';

export const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** `files` maps paths to text, bytes, or rows to write as JSONL. */
export function open(files, columns = undefined) {
  const blobOf = (content) => new Blob([Array.isArray(content) ? lines(content) : content]);
  return openFiles(
    Object.entries(files).map(([path, content]) => ({ path, blob: blobOf(content) })),
    { columns },
  );
}

export async function openPath(path, columns = undefined) {
  const { files, others } = await listLogs([path]);
  return openFiles(files, { others, columns });
}

export const told = async (log) => ({ ...log, groups: await log.withText([...log.groups.keys()]) });

/** The same, with all its text. */
export const read = async (files, columns = undefined) => told(await open(files, columns));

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

/** Rollouts / groups / the agent's turns / mean reward, of a log with its text. */
export function countsOf({ groups }) {
  const rollouts = groups.flatMap((group) => group.rollouts);
  const turns = rollouts.flatMap(turnsOf).filter(({ masked, tokens }) => !masked && tokens > 0);
  const rewards = rollouts.flatMap((rollout) => rolloutReward(rollout) ?? []);
  const reward = rewards.length > 0 ? Number(mean(rewards).toFixed(3)) : 'unscored';
  return [rollouts.length, groups.length, turns.length, reward].join(' / ');
}
