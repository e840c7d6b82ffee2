import type { PuzzleTask } from '../../src/envs/puzzles/stories';
import type { Fixture } from './fixture';

export default {
  variants: [{}, { asides: 0, turns: 4 }],
  identity: ({ surface }) => surface,
  /** The same bank, with other statements as the facts. */
  twin(task, rng) {
    const verdicts = rng.shuffled(task.cards.map((card) => card.verdict));
    const cards = task.cards.map((card, index) => ({ ...card, verdict: verdicts[index] }));
    const facts = cards.filter((card) => card.verdict === 'Yes');
    return { ...task, cards, bottom: facts.map((card) => card.statement).join(' ') };
  },
  winningReplies: ({ cards, bottom }) => [
    `<interact>${cards[0].question}</interact>`,
    `<answer>${bottom}</answer>`,
  ],
} satisfies Fixture<PuzzleTask>;
