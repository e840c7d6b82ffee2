import type { StopReason } from '../../core/rollout';
import { BRIEF_FORMAT, phrase, replyWords } from '../brief';
import type { BriefText } from '../contract';
import type { Reply, Seen } from './game';

/** One task's brief words. A body is what stands between the tags of the full text. */
export interface BriefWording<Given, Feedback> {
  words: string[];
  /** In words. Feedback is one word unless this says more. */
  longest: { opening: number; first: number; feedback?: number; body: number };
  /** A question is its body alone, which saves a token a turn. */
  omitsAsk?: boolean;
  legend(given: Given): string;
  opening(given: Given): string;
  /** The first turn's observation. */
  first(given: Given): string;
  feedback(feedback: Feedback): string;
  /** Total: words that mean nothing give a body that the game refuses. */
  bodyOf(tag: Reply['tag'], words: string[], given: Given): string;
  wordsOf(reply: Reply, given: Given): string;
  /** The bodies of ready questions. */
  questions(given: Given): string[];
  /** The bodies of ready answers, for the last turn. */
  answers?(given: Given): string[];
}

const CLOSINGS: Partial<Record<StopReason, string>> = { success: 'right', failure: 'wrong' };

export function inquiryBrief<Given, Feedback>(
  wording: BriefWording<Given, Feedback>,
): BriefText<Seen<Given, Feedback>, Reply> {
  const { opening, first, feedback = 1, body } = wording.longest;
  const verbs = { interact: !wording.omitsAsk && 'ask', answer: 'answer' };
  const format = (reply: Reply, { given }: Seen<Given, Feedback>): string =>
    reply.tag === 'none' ? '' : phrase(verbs[reply.tag], wording.wordsOf(reply, given));
  return {
    words: ['ask', 'answer', 'now', 'invalid', 'right', 'wrong', 'stopped', ...wording.words],
    // The first observation is counted with the opening.
    longest: { opening: opening + first, observation: feedback + 1, reply: 1 + body, note: 0 },
    rules: ({ given }) =>
      `${wording.legend(given)}\nOnly an answer scores, and it ends the task. The word "now" means that you must answer.\n${BRIEF_FORMAT}`,
    opening: ({ given }) => wording.opening(given),
    observation({ given, last }, { mustAnswer }) {
      if (last === undefined) return phrase(wording.first(given), mustAnswer && 'now');
      return phrase(
        typeof last === 'string' ? 'invalid' : wording.feedback(last as Feedback),
        mustAnswer && 'now',
      );
    },
    parse(reply, { given }) {
      const [verb = '', ...words] = replyWords(reply);
      const tag = (['interact', 'answer'] as const).find((known) => verbs[known] === verb.toLowerCase());
      if (tag) return { tag, body: wording.bodyOf(tag, words, given) };
      return verb && wording.omitsAsk
        ? { tag: 'interact', body: wording.bodyOf('interact', [verb, ...words], given) }
        : { tag: 'none', body: '' };
    },
    format,
    choices(seen, context) {
      const tag = context?.mustAnswer ? 'answer' : 'interact';
      const bodies = tag === 'answer' ? (wording.answers?.(seen.given) ?? []) : wording.questions(seen.given);
      return bodies.map((body) => format({ tag, body }, seen)).map((reply) => ({ label: reply, reply }));
    },
    closing: (_, stop) => CLOSINGS[stop] ?? 'stopped',
  };
}
