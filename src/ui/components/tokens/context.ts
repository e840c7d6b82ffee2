/** A language model's contexts, as the token view sets them out. */
import type { Decision, Rollout, WrittenToken } from '../../../core/rollout';
import { wordsOf } from '../../../policies/language/tokenizer';

export interface Line {
  /** The turn's number in its rollout. A task's opening has none. */
  turn?: number;
  label: string;
  /** Masked: the model only read these. */
  read: string[];
  written: WrittenToken[];
}

/** One list of lines for each task, with the note that was written after it. Together they are the very tokens of its context. */
export function contextsOf({ episodes }: Rollout): Line[][] {
  const contexts: Line[][] = [];
  let turn = 0;
  episodes.forEach(({ kind, position, rules = '', turns }, index) => {
    if (kind === 'solve')
      contexts.push([{ label: `Task ${position + 1}`, read: wordsOf(rules), written: [] }]);
    const closing = kind === 'update' ? episodes[index - 1]?.closing : '';
    for (const { observation, written = [] } of turns) {
      const label = kind === 'update' ? 'Note' : `Turn ${turn + 1}`;
      contexts
        .at(-1)
        ?.push({ turn: turn++, label, read: wordsOf(`${closing ?? ''} ${observation}`), written });
    }
  });
  return contexts;
}

/** The likeliest tokens at a place, and the one that was written. */
export function alternativesOf({ text, logProb, likeliest }: WrittenToken, question: string): Decision {
  const all = new Map([...likeliest, [text, Math.exp(logProb)]]);
  const labels = [...all.keys()];
  return { question, labels, probabilities: [...all.values()], choice: labels.indexOf(text) };
}
