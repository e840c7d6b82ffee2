/** A rough grader of the lab's own, to hold the log's rewards against its reference answers. */
import { ANSWERS } from '../read/names';
import { folded } from '../read/values';
import type { GroupFacts } from './facts';
import { readingOf, type Named } from './measures';

/** `wrong` is a stated number that is another. `other` may still be the right answer in another form. */
export type Grade = 'right' | 'wrong' | 'other';

const REFERENCES = new Set(
  [...ANSWERS, 'answer', 'solution', 'label', 'expected', 'gt']
    .flatMap((name) => [name, `${name}_answer`])
    .concat('correct_answer', 'true_answer', 'final_answer', 'expected_output')
    .map(folded),
);
export const isReference = (name: string): boolean => REFERENCES.has(folded(name.split('.').at(-1)!));

/** A reference belongs to the task, so a field that differs within groups holds the model's own answer instead. */
export function referenceIn(catalogue: Named[], groups: GroupFacts[]): string | undefined {
  return catalogue.find(({ name }) => {
    const read = readingOf(name);
    const differs = (group: GroupFacts): boolean =>
      group.rollouts.some((rollout) => read(rollout, group) !== read(group.rollouts[0], group));
    return isReference(name) && groups.filter(differs).length <= 0.05 * groups.length;
  })?.name;
}

const ENDING = 300;
const STATED =
  /\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}|<answer>([^<]*)<|(?:####|(?:answer|答案|答え)(?: is|[是为は]|\**\s*[:：])[:：*\s]*)([^\n\\<]+)/gi;
const NUMBER = /(?:(?<![\w)])-)?\d+(?:,\d{3})*(?:\.\d+)?/g;

const plain = (text: string): string => text.replace(/−/g, '-').replace(/^[\s$*]+|[\s$*.。]+$/g, '');
const wordsOf = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[\s.,;:!?"'*()[\]<>]+/g, ' ')
    .trim()} `;

function statedIn(text: string): string | undefined {
  const [, ...forms] = [...text.matchAll(STATED)].at(-1) ?? [];
  return forms.find(Boolean);
}

function numberOf(text = ''): number {
  return text.match(NUMBER)?.[0] === text ? Number(text.replace(/,/g, '')) : NaN;
}

/** The final answer is the last that is boxed, tagged or introduced as one, or else the reply's last number or words. */
export function gradeOf(reply: string, reference: string): Grade {
  const right = plain(statedIn(reference) ?? reference);
  const ending = reply.slice(-ENDING).replace(/−/g, '-');
  const stated = statedIn(ending);
  const number = numberOf(right);
  if (!Number.isNaN(number)) {
    const given = stated === undefined ? ending.match(NUMBER)?.at(-1) : stated.match(NUMBER)?.[0];
    if (numberOf(given) === number) return 'right';
    return stated !== undefined && plain(stated) === given ? 'wrong' : 'other';
  }
  const said = plain(stated ?? ending.slice(-right.length - 30));
  // A letter or two may be an article, unless they are the whole answer.
  const holds =
    right.length < 3
      ? wordsOf(said) === wordsOf(right)
      : wordsOf(said).includes(/^[ -~]/.test(right) ? wordsOf(right) : wordsOf(right).trim());
  return holds ? 'right' : 'other';
}
