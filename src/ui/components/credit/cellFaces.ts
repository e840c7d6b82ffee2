/** What a cell of the map shows besides its colour: its tool, and what happened on it. */
import { turnReward, turnsOf, type Episode, type Group } from '../../../core/rollout';

export const GLYPHS = {
  '●': 'reward',
  '○': 'penalty',
  '✎': 'note',
  '✂': 'cut',
  '!': 'error',
  '⇥': 'hit a limit',
};

const ERROR =
  /^(\[\w+\] )?error\b|(error|exception)"?:(?! ?(null|false|""))|traceback|timed out|permission denied|command not found/i;

/** A tool's reply that opens like an error, or the last turn of an episode that ended in one. */
function isError({ turns, closing = '', stop }: Episode, index: number): boolean {
  const next = turns[index + 1];
  if (!next && stop === 'service-error') return true;
  return turns[index].calls !== undefined && ERROR.test((next?.observation ?? closing).slice(0, 120));
}

export function glyphOf(episode: Episode, index: number): keyof typeof GLYPHS | '' {
  if (episode.kind === 'update') return '✎';
  const cutAt = episode.cut?.turn ?? (episode.stop === 'truncated' ? episode.turns.length - 1 : -1);
  if (cutAt === index) return '✂';
  if (isError(episode, index)) return '!';
  if (episode.stop === 'step-limit' && index === episode.turns.length - 1) return '⇥';
  const reward = turnReward(episode.turns[index]);
  return reward > 0 ? '●' : reward < 0 ? '○' : '';
}

/** By tool: two letters of its name, which no other tool of the group has. */
export function toolInitials({ rollouts }: Group): Map<string, string> {
  const names = rollouts.flatMap(turnsOf).flatMap(({ calls }) => calls?.[0]?.name || []);
  const initials = new Map<string, string>();
  for (const name of [...new Set(names)].sort()) {
    const [first, ...later] = name.split(/[\W_]+/).filter(Boolean);
    const seconds = [...later.map(([letter]) => letter), ...(first ?? '').slice(1), initials.size];
    const taken = [...initials.values()];
    initials.set(
      name,
      seconds.map((second) => `${first?.[0] ?? ''}${second}`).find((own) => !taken.includes(own))!,
    );
  }
  return initials;
}
