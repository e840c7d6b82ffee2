import type { Rule } from '../rule';
import { lexicalSimilarity } from '../similarity';

export const redundancy: Rule = {
  name: 'redundancy',
  title: 'Redundancy (lexical)',
  reads: 'actions',
  check(turns, { options }) {
    const latest = turns[turns.length - 1].action;
    const twin = turns
      .slice(0, -1)
      .findIndex((turn) => !turn.masked && lexicalSimilarity(turn.action, latest) > options.similarity);
    return twin < 0 ? undefined : `the action repeats the wording of turn ${twin + 1}`;
  },
};
