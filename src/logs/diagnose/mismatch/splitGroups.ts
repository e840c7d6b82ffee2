/** Siblings that were told apart by a scratch path, a time or an id in their prompt. */
import { bucketed } from '../../../core/lists';
import { turnsOf, type Group } from '../../../core/rollout';
import type { GroupFacts } from '../facts';
import { outOf, type Finding } from '../finding';
import type { Opened } from '../../inspect/open';
import { addressOf } from './faults';

const LOOKED_AT = 400;
/** A plain number is not one, as tasks differ in their numbers. */
const INCIDENTAL =
  /^(?=.*\d).*([/\\]\w*[a-z]|[a-z]\w*[/\\_]|\d:\d\d:\d|[0-9a-f]{8})|^\W*\/(tmp|scratch|var)\//i;

const wordsOf = ({ rollouts: [rollout] }: Group): string[] =>
  `${rollout.episodes[0].rules ?? ''} ${turnsOf(rollout)[0]?.observation ?? ''}`.trim().split(/\s+/);

export async function splitGroups(log: Opened, groups: GroupFacts[]): Promise<Finding | undefined> {
  const lone = groups.filter(({ rollouts }) => rollouts.length === 1).slice(0, LOOKED_AT);
  const prompts = (await log.withText(lone.map(({ index }) => index))).map((group, at) => ({
    facts: lone[at],
    words: wordsOf(group),
  }));
  const isIncidental = (word: string): boolean => word.length < 200 && INCIDENTAL.test(word);
  const alike = bucketed(
    prompts,
    ({ facts, words }) => `${facts.step} ${words.map((word) => (isIncidental(word) ? '' : word)).join(' ')}`,
  );
  const split = alike.filter((own) => new Set(own.map(({ words }) => words.join(' '))).size > 1);
  if (split.length === 0) return undefined;
  const at = split[0][0].words.findIndex((word, index) =>
    split[0].some(({ words }) => words[index] !== word),
  );
  const report = 'NVIDIA-NeMo/RL#4013';
  return {
    kind: 'split-groups',
    severity: 'problem',
    title: `Prompts that differ only in a path or an id: ${outOf(split.flat().length, lone.length, 'lone rollout')}`,
    detail:
      `Their prompts differ in words such as ${split[0]
        .slice(0, 4)
        .map(({ words }) => `“${words[at]}”`)
        .join(', ')}, and in nothing else. They look like rollouts of one task. ` +
      `A trainer that groups by prompt gives each a group of its own, and learns nothing from it. It was reported as ${report}.`,
    action: 'Keep paths and ids out of the prompt, or group by a task id.',
    rollouts: split.flat().map(({ facts }) => [facts.index, 0]),
    report: addressOf(report),
  };
}
