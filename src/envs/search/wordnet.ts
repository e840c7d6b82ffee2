import type { Passage, Question, QuestionSet } from './questionSet';

/** The passage's title, the entity's names, and the passage's text. */
export type WordNetEntry = [title: string, names: string[], text: string];

/** What scripts/build-wordnet.ts writes. An answer is the index of its entry. */
export interface WordNetData {
  notice: string;
  entries: WordNetEntry[];
  questions: { text: string; scope: string; split: Question['split']; answers: number[] }[];
}

export function passageOf([title, , text]: WordNetEntry): Passage {
  return { title, text };
}

export async function loadWordNet(): Promise<QuestionSet> {
  const { entries, questions } = (await import('./wordnet.data.json')).default as WordNetData;
  return {
    passages: entries.map(passageOf),
    questions: questions.map(({ text, split, answers }) => ({
      text,
      split,
      answers: answers.map((passage) => {
        const [title, names] = entries[passage];
        return { names: [...new Set([title, ...names])], passage };
      }),
    })),
  };
}
