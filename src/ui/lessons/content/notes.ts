import { LAST_POSITION, overTraining, type Measure } from '../../compare/measures';
import { contrast, measuresView, scoreText } from '../findings';
import type { Lesson } from '../lesson';

const FIRST_POSITION: Measure = {
  ...LAST_POSITION,
  title: 'Success at the first position',
  curve: ({ successByPosition }) => successByPosition[0],
  score: ({ after }) => after?.successByPosition?.[0],
};
const LEARNING_SPEED = overTraining(LAST_POSITION.title, LAST_POSITION.curve);

export const notes: Lesson = {
  title: 'Learning to take notes',
  summary:
    'A note helps later tasks, never the one just played. See which kind of credit teaches an agent to write one.',
  topic: 'CoD',
  steps: [
    {
      title: 'Who pays for the note?',
      setting:
        'The agent crosses several lakes in a row, never told which action moves which way. Between lakes it rewrites a note, and nothing else is carried over. Per-task credit gives each episode its own reward. CoD gives it the mean reward of the tasks still to come.',
      question: 'On the last lake of the sequence, which agent does better?',
      options: { higher: 'CoD', lower: 'Per-task credit', 'within noise': 'There is no clear difference' },
      preset: 'cod-lake',
      changes: { updates: 60 },
      variants: { 'Per task': { 'credit.estimator': 'per-task' }, CoD: {} },
      seeds: 3,
      controls: ['updates'],
      View: measuresView([LAST_POSITION, FIRST_POSITION]),
      explain([perTask, cod]) {
        const { verdict, text } = contrast(cod, perTask, LAST_POSITION);
        return {
          answer: verdict,
          text: [
            `From the first lake to the last, success goes from ${scoreText(cod, FIRST_POSITION)} to ${scoreText(cod, LAST_POSITION)} with CoD, and from ${scoreText(perTask, FIRST_POSITION)} to ${scoreText(perTask, LAST_POSITION)} with per-task credit. At the last lake the difference is ${text}.`,
            'Writing a note earns no reward of its own. Under per-task credit its advantage is therefore always zero, and the writer gets no gradient. CoD pays the note with what the later tasks earn.',
          ],
        };
      },
    },
    {
      title: 'Why not one return for everything?',
      setting:
        'A simpler way to pay the note: give every episode the mean reward of the whole sequence. Each episode is then also credited with the tasks before it, which it cannot have changed.',
      question: 'Averaged over the whole of training, which does better on the last lake?',
      options: {
        higher: 'CoD',
        lower: 'One return for the whole sequence',
        'within noise': 'There is no clear difference',
      },
      preset: 'cod-lake',
      changes: { updates: 60 },
      variants: { 'Whole sequence': { 'credit.estimator': 'whole-sequence' }, CoD: {} },
      seeds: 3,
      controls: ['batch.groups', 'updates'],
      View: measuresView([LEARNING_SPEED]),
      explain([whole, cod]) {
        const { verdict, text } = contrast(cod, whole, LEARNING_SPEED);
        return {
          answer: verdict,
          text: [
            `Over training, success at the last lake averages ${scoreText(cod, LEARNING_SPEED)} with CoD and ${scoreText(whole, LEARNING_SPEED)} with one return: a difference of ${text}. They end at ${scoreText(cod, LAST_POSITION)} and ${scoreText(whole, LAST_POSITION)} on unseen lakes.`,
            'Both pay the note for the future, so both can learn it. Rewards from the past add only noise to the gradient, and noise costs less the larger the batch is. Try fewer groups per update.',
          ],
        };
      },
    },
  ],
};
