import type { Turn } from '../../../core/rollout';
import type { Rule } from '../rule';
import { TextIndex } from '../similarity';

/** The rule is asked after every turn, so an episode's index is kept from one to the next, by its latest turn. */
const indexes = new WeakMap<Turn, { index: TextIndex; turns: number }>();

export const redundancy: Rule = {
  name: 'redundancy',
  title: 'Redundancy (lexical)',
  reads: 'actions',
  uses: ['afterCut', 'similarity'],
  check(turns, { options }) {
    const known = turns.findLast((turn, at) => at < turns.length - 1 && indexes.get(turn)?.turns === at + 1);
    const { index, turns: done } = known ? indexes.get(known)! : { index: new TextIndex(), turns: 0 };
    if (known) indexes.delete(known);
    const similarities = turns
      .slice(done)
      .map(({ action }) => index.add(action))
      .at(-1)!;
    indexes.set(turns[turns.length - 1], { index, turns: turns.length });
    const twin = similarities.findIndex(
      (similarity, at) => similarity > options.similarity && !turns[at].masked,
    );
    return twin < 0 ? undefined : `the action repeats the wording of turn ${twin + 1}`;
  },
};
