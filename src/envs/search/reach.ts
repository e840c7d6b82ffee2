/** How many of a question set's answers can be earned at all. A set with none would train to 0 without a word. */
import { whole } from '../../core/format';
import { sum } from '../../core/math';
import type { Answer, Passage, Question, QuestionSet } from './questionSet';
import { mentionsIn } from './reading';
import { keywordsOf, termOf } from './terms';
import { normaliseName, spacedWords } from './words';

/** Upper bounds, as a search may still rank the right passage too low. */
export interface Reach {
  answers: number;
  /** Some passage holds it as whole words, and its question has a word to search by. */
  found: number;
  /** Of those, the ones that the small policy can give: it copies titles and capitalised names. */
  named: number;
  /** Questions that share no word with any passage. */
  unsearchable: number;
}

const phraseOf = (text: string): string => spacedWords(text).trim();

/** One pass over the corpus: which of the phrases it holds, and its index terms. */
function scan(passages: Passage[], phrases: string[]): { held: Set<string>; terms: Set<string> } {
  const openings = new Set<string>();
  for (const words of phrases.map((phrase) => phrase.split(' ')))
    for (let length = 1; length <= words.length; length++) openings.add(words.slice(0, length).join(' '));
  const [held, vocabulary] = [new Set<string>(), new Set<string>()];
  for (const { title, text } of passages) {
    for (const words of [title, text].map((part) => phraseOf(part).split(' '))) {
      words.forEach((word, start) => {
        vocabulary.add(word);
        for (let phrase = word, end = start + 1; openings.has(phrase); phrase += ` ${words[end++]}`) {
          held.add(phrase);
          if (end === words.length) break;
        }
      });
    }
  }
  held.delete('');
  return { held, terms: new Set([...vocabulary].map(termOf)) };
}

export function reachOf({ questions, passages }: QuestionSet): Reach {
  const phrases = questions.flatMap(({ answers }) => answers.flatMap(({ names }) => names.map(phraseOf)));
  const { held, terms } = scan(passages, phrases);
  const offered = new Set(passages.flatMap(({ title, text }) => [title, ...mentionsIn(text)]));
  const nameable = new Set([...offered].map(normaliseName));

  const isSearchable = ({ text }: Question): boolean =>
    keywordsOf(text).some((word) => terms.has(termOf(word)));
  const isFound = ({ names }: Answer): boolean => names.some((name) => held.has(phraseOf(name)));
  const isNamed = ({ names }: Answer): boolean => names.some((name) => nameable.has(normaliseName(name)));
  const searchable = questions.filter(isSearchable);
  const found = searchable.flatMap(({ answers }) => answers.filter(isFound));
  return {
    answers: sum(questions.map(({ answers }) => answers.length)),
    found: found.length,
    named: found.filter(isNamed).length,
    unsearchable: questions.length - searchable.length,
  };
}

export function describeReach({ answers, found, named }: Reach): string {
  return `Answers: ${whole(answers)} in all, ${whole(found)} that a search can find, and ${whole(named)} that the small policy can name.`;
}

/** The causes, where they put more than half of the answers out of reach. */
export function reachWarnings({ answers, found, named, unsearchable }: Reach): string[] {
  if (2 * named >= answers) return [];
  const warnings = [
    unsearchable > 0 &&
      `No passage shares a word with ${whole(unsearchable)} of the questions. Search matches whole words, so put spaces between the words of Chinese or Japanese text.`,
    found < answers &&
      `A search cannot find ${whole(answers - found)} of the answers. Each must stand in a passage as whole words: check that the corpus belongs to these questions.`,
    named < found &&
      `The small policy cannot name ${whole(found - named)} of the answers, as it copies only titles and capitalised names. Make each the title of a passage, or let a remote LLM play.`,
  ];
  return warnings.filter((warning) => warning !== false);
}
