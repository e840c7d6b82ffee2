/** The small policy's final answer: which of the names that it retrieved to keep. */
import { cached } from '../../core/lists';
import type { Choose } from '../features';
import { ratio } from '../../core/math';
import { ANSWER_FEATURES } from './features';
import { saturate, share, shareIn, type Clue, type Memo, type Memory } from './memory';
import { IN_CLOSING, IN_OPENING, IN_REST, namesIn } from './reading';
import { keywordsOf, termOf } from './terms';

const KEEP_OR_DROP = [true, false];
const NAMES_SHOWN = 3;
/** The share of a word's other passages from which it counts as a link to the topic or the scope. */
const LINK = 0.25;

/** Each name with the passage that best matches the question. */
function sourcesOf(memory: Memory, titlesOnly: boolean): Map<string, Memo> {
  const sources = new Map<string, Memo>();
  for (const memo of memory.memos.values()) {
    for (const name of namesIn(memo.passage, titlesOnly)) {
      const other = sources.get(name);
      if (!other || memo.topic + memo.scope > other.topic + other.scope) sources.set(name, memo);
    }
  }
  return sources;
}

/** One bit for each of the yes-or-no answer features that holds. */
function evidenceFor(name: string, memo: Memo, { topic, scope }: Memory): number {
  const { at } = ANSWER_FEATURES;
  const bit = (feature: number, holds: boolean): number => Number(holds) << feature;
  const stands = (terms: string[], place: number): boolean => shareIn(memo.reading, terms, place) === 1;
  const links = (clues: Clue[], part: 'topic' | 'scope'): boolean =>
    memo[part] < 1 && clues.some((clue) => clue[part] >= LINK * clue.passages);
  const isMention = name !== memo.passage.title;
  const isAsked = (term: string): boolean => topic.includes(term) || scope.includes(term);
  return (
    bit(at.keep, true) |
    bit(at.topic, memo.topic === 1) |
    bit(at.scope, memo.scope === 1) |
    bit(at.both, memo.topic === 1 && memo.scope === 1) |
    bit(at.most, memo.topic + memo.scope >= 1.25) |
    bit(at.topicFollows, stands(topic, IN_REST)) |
    bit(at.scopeOpens, stands(scope, IN_OPENING)) |
    bit(at.scopeCloses, stands(scope, IN_CLOSING)) |
    bit(at.topicLinked, links(memo.closing, 'topic')) |
    bit(at.scopeLinked, links(memo.closing, 'scope')) |
    bit(at.inside, memo.scope < 1 && memo.names.some((clue) => clue.titlesScope)) |
    bit(at.mention, isMention) |
    bit(at.asked, isMention && share(keywordsOf(name).map(termOf), isAsked) === 1)
  );
}

function listed(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/**
 * Names with the same evidence share one decision. The whole answer gets a single advantage, in which
 * a hundred separate decisions would each be lost among the noise of the others.
 */
export function chooseNames(choose: Choose, memory: Memory, titlesOnly: boolean): string[] {
  const { at } = ANSWER_FEATURES;
  const alike = new Map<number, string[]>();
  for (const [name, memo] of sourcesOf(memory, titlesOnly))
    cached(alike, evidenceFor(name, memo, memory), () => []).push(name);
  return [...alike].flatMap(([evidence, names]) => {
    const kept = choose({
      question: `Answer with ${listed(names)}?`,
      features: ANSWER_FEATURES,
      candidates: KEEP_OR_DROP,
      describe(keep, row) {
        if (!keep) return;
        for (let feature = 0; evidence >> feature; feature++) row[feature] = (evidence >> feature) & 1;
        row[at.alike] = saturate(names.length - 1, 5);
        row[at.holding] = saturate(memory.matches, 5);
        row[at.scopeUsuallyOpens] = ratio(memory.scopeOpenings, memory.inScope);
      },
      label: (keep) => (keep ? 'Keep' : 'Drop'),
    });
    return kept ? names : [];
  });
}
