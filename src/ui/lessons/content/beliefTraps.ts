import { CUT_ROLLOUTS, DECISIONS, overTraining, REWARD } from '../../compare/measures';
import { percent } from '../../shared/format';
import { contrast, meanScore, measuresView, scoreText } from '../findings';
import type { Lesson } from '../lesson';

const CIRCUITS = { preset: 't3-circuits', changes: { updates: 40 }, seeds: 3 };
const LEARNING_SPEED = overTraining('Reward', REWARD.curve);

export const beliefTraps: Lesson = {
  title: 'Belief traps',
  summary:
    'An agent that misreads one answer can spend the rest of its turns learning nothing. Does cutting that tail help, and is it better than chance?',
  topic: 'T3',
  steps: [
    {
      ...CIRCUITS,
      title: 'Cutting the tail',
      setting:
        'The agent probes hidden circuits, and sometimes misreads a reply. Its belief can then settle on a wrong answer, and its questions stop ruling anything out: a belief trap. T3 spots a stretch of such turns and forces the answer there.',
      question: 'For the same number of updates, how many decisions does T3 spend?',
      options: {
        lower: 'Fewer than with no truncation',
        higher: 'More than with no truncation',
        'within noise': 'There is no clear difference',
      },
      variants: { 'No truncation': { 'truncation.rule': 'none' }, T3: {} },
      controls: ['truncation.window', 'updates'],
      View: measuresView([DECISIONS, REWARD], ['update', 'decisions']),
      explain([none, t3]) {
        const { verdict, text } = contrast(t3, none, DECISIONS);
        return {
          answer: verdict,
          text: [
            `T3 cut ${percent(meanScore(t3, CUT_ROLLOUTS))} of the rollouts and spent ${scoreText(t3, DECISIONS)} decisions, against ${scoreText(none, DECISIONS)}: a difference of ${text}. The reward on unseen tasks is ${scoreText(t3, REWARD)} against ${scoreText(none, REWARD)}.`,
            'Turns inside a trap cost as much as any other and carry little signal. But any cut saves decisions, so this alone does not show that T3 cuts the right ones.',
          ],
        };
      },
    },
    {
      ...CIRCUITS,
      title: 'The random control',
      setting:
        'To test the rule itself, cut at random instead. The comparison is fair when both cut about the same share of rollouts, so check the second chart and adjust the probability.',
      question: 'Averaged over training, which earns the higher reward?',
      options: { higher: 'T3', lower: 'Random cuts', 'within noise': 'There is no clear difference' },
      changes: { ...CIRCUITS.changes, 'truncation.probability': 0.018 },
      variants: { 'Random cuts': { 'truncation.rule': 'random' }, T3: {} },
      controls: ['truncation.probability', 'updates'],
      View: measuresView([LEARNING_SPEED, CUT_ROLLOUTS]),
      explain([random, t3]) {
        const { verdict, text } = contrast(t3, random, LEARNING_SPEED);
        return {
          answer: verdict,
          text: [
            `T3 cut ${percent(meanScore(t3, CUT_ROLLOUTS))} of the rollouts and chance ${percent(meanScore(random, CUT_ROLLOUTS))}. Their training rewards differ by ${text}. On unseen tasks, where nothing is cut, they end at ${scoreText(t3, REWARD)} and ${scoreText(random, REWARD)}: a difference of ${contrast(t3, random, REWARD).text}.`,
            'A random cut also hits rollouts that were going well, and that lowers the training reward even if the policy is just as good. The uncut evaluation is the fairer judge of what was learned.',
          ],
        };
      },
    },
  ],
};
