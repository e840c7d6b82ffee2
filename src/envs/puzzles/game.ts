import type { Resources } from '../contract';
import type { Asked, Inquiry } from '../inquiry/game';
import { findInBank, judgePrompt, readVerdict } from './judge';
import { characterF1, wordF1 } from './score';
import type { Card, PuzzleTask, Verdict } from './stories';

export interface PuzzleGiven {
  surface: string;
  bank: Card[];
}

export interface Ruling {
  question: string;
  verdict: Verdict;
}

export interface PuzzlePicture {
  surface: string;
  bottom: string;
  rulings: Ruling[];
}

/** The word F1 from which an explanation counts as a success. The reward is the F1 itself. */
const SOLVED_FROM = 0.9;

export function puzzleInquiry(
  task: PuzzleTask,
  judge: Resources['judge'],
): Inquiry<PuzzleGiven, Ruling, PuzzlePicture> {
  const { surface, bottom, cards } = task;
  const rulings: Ruling[] = [];
  const asked = new Set<number>();
  let explanation = '';

  const rule = (question: string, card: number, verdict: Verdict): Asked<Ruling> => {
    const ruling = { question, verdict };
    rulings.push(ruling);
    asked.add(card);
    return { feedback: ruling, signals: { stalled: verdict === 'Unknown', verdict } };
  };

  return {
    given: { surface, bank: cards.map(({ statement, question }) => ({ statement, question })) },
    ask(question, _, verdict) {
      if (question === '') return { feedback: 'invalid', signals: { stalled: true } };
      const card = findInBank(question, task);
      if (!judge) return rule(question, card, cards[card]?.verdict ?? 'Unknown');
      if (verdict !== undefined) return rule(question, card, readVerdict(verdict));
      return judge(judgePrompt(question, task)).then((reply) => rule(question, card, readVerdict(reply)));
    },
    score: (body) => wordF1((explanation = body), bottom),
    passMark: SOLVED_FROM,
    /** The facts and red herrings that are still open. */
    measure: () => cards.filter(({ verdict }, index) => verdict !== 'Unknown' && !asked.has(index)).length,
    picture: () => ({
      surface,
      bottom,
      rulings: [...rulings],
    }),
    metrics: () => ({ characterF1: characterF1(explanation, bottom) }),
  };
}
