import { maximum } from '../../core/math';
import type { Card, PuzzleTask, Verdict } from './stories';
import { contentWords, jaccard } from './words';

const SAME_QUESTION_ABOVE = 0.6;
const NEGATION = /\b(not|never|no|nobody|nothing|cannot)\b|n['’]t\b/i;

/** The bank's question that this one is, give or take a word; −1 if there is none. A negation makes it another. */
export function findInBank(question: string, { cards }: { cards: Card[] }): number {
  const exact = cards.findIndex((card) => card.question === question);
  if (exact >= 0) return exact;
  const words = contentWords(question);
  const likeness = cards.map((card) =>
    NEGATION.test(card.question) === NEGATION.test(question)
      ? jaccard(words, contentWords(card.question))
      : 0,
  );
  return maximum(likeness) > SAME_QUESTION_ABOVE ? likeness.indexOf(maximum(likeness)) : -1;
}

export function judgePrompt(question: string, { surface, bottom }: PuzzleTask): string {
  return `You are the judge of a situation puzzle. The player sees only the scene; you also know the solution.
Scene: ${surface}
Solution: ${bottom}
The player asks: ${question}
Reply with one word: Yes if the solution confirms it, No if the solution contradicts it, and Unknown if the solution does not say or it is not a yes-or-no question.`;
}

/** The verdict that a model's reply starts with, or else ends on. Anything less clear is Unknown. */
export function readVerdict(reply: string): Verdict {
  const words =
    reply
      .split('</think>')
      .at(-1)!
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const word = [words[0], words.at(-1)].find((word) => word === 'yes' || word === 'no' || word === 'unknown');
  return word === 'yes' ? 'Yes' : word === 'no' ? 'No' : 'Unknown';
}
