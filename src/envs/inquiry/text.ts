import type { StopReason } from '../../core/rollout';
import type { TextInterface } from '../contract';
import type { Reply, Seen } from './game';

export const ask = (body: string): Reply => ({ tag: 'interact', body });
export const answer = (body: string): Reply => ({ tag: 'answer', body });

export function writeReply({ tag, body }: Reply): string {
  return tag === 'none' ? '' : `<${tag}>${body}</${tag}>`;
}

/** The first action of a reply. What follows its closing tag is dropped. */
export function readReply(text: string): Reply {
  const closing = /<\/(interact|answer)>/.exec(text);
  const opening = closing ? text.lastIndexOf(`<${closing[1]}>`, closing.index) : -1;
  if (!closing || opening < 0) return { tag: 'none', body: '' };
  const tag = closing[1] as Reply['tag'];
  return { tag, body: text.slice(opening + `<${tag}>`.length, closing.index).trim() };
}

export interface Wording<Given, Feedback> {
  rules(given: Given): string;
  /** A well-formed question and a well-formed answer. */
  examples(given: Given): [string, string];
  feedback(feedback: Feedback, given: Given): string;
  /** Added to the order to answer. */
  reminder?(given: Given): string;
  choices(given: Given): { label: string; reply: Reply }[];
  /** The bodies of ready answers, for the last turn. */
  answers?(given: Given): string[];
}

const CLOSINGS: Partial<Record<StopReason, string>> = {
  success: 'Your answer was right.',
  failure: 'Your answer was not right, or only in part.',
  malformed: 'Your reply held no action, so the task ends unanswered.',
};

export function inquiryText<Given, Feedback>(
  wording: Wording<Given, Feedback>,
): TextInterface<Seen<Given, Feedback>, Reply> {
  const formats = (given: Given): string => {
    const [question, final] = wording.examples(given);
    return `To ask: ${writeReply(ask(question))}\nTo answer, which ends the task: ${writeReply(answer(final))}`;
  };
  const describeLast = ({ given, last }: Seen<Given, Feedback>): string => {
    if (last === undefined) return 'Ask your first question.';
    if (last === 'untagged') return `Your reply held no action. Try again.\n${formats(given)}`;
    return last === 'invalid'
      ? `That question is invalid.\n${formats(given)}`
      : wording.feedback(last as Feedback, given);
  };
  return {
    rules: ({ given }) =>
      `${wording.rules(given)}\nThink if you like, then give exactly one action. Only an answer scores.\n${formats(given)}`,
    observation(seen, { turn, stepLimit, mustAnswer }) {
      const lines = [`Turn ${turn + 1} of ${stepLimit}. ${describeLast(seen)}`];
      if (mustAnswer) lines.push('No more questions: give your answer now, between <answer> and </answer>.');
      if (mustAnswer && wording.reminder) lines.push(wording.reminder(seen.given));
      return lines.join('\n');
    },
    parse: readReply,
    format: writeReply,
    choices({ given }, context) {
      const ready = context?.mustAnswer
        ? (wording.answers?.(given) ?? []).map((body) => ({ label: body, reply: answer(body) }))
        : wording.choices(given);
      return ready.map(({ label, reply }) => ({ label, reply: writeReply(reply) }));
    },
    closing: (_, stop) => CLOSINGS[stop] ?? 'The task ends unanswered.',
  };
}
