import type { Question } from '../../src/envs/search/questionSet';
import type { Fixture } from './fixture';

export default {
  variants: [{}],
  identity: ({ text }) => text,
  twin: (question, rng) => ({ ...question, answers: rng.shuffled(question.answers).slice(0, 3) }),
  winningReplies: ({ answers }) => [
    `<answer>${JSON.stringify(answers.map(({ names }) => names[0]))}</answer>`,
  ],
} satisfies Fixture<Question>;
