/** T3's turn protocol: ask until you answer. One reward, for the answer. */
import type { Game, Step } from '../contract';

export interface Reply {
  tag: 'interact' | 'answer' | 'none';
  body: string;
}

export interface Seen<Given, Feedback> {
  /** What the task tells the player up front. */
  given: Given;
  /** What the last turn brought. Absent on the first. */
  last?: Feedback | 'invalid' | 'untagged';
}

export interface Asked<Feedback> {
  feedback: Feedback | 'invalid';
  signals: NonNullable<Step['signals']>;
}

/** What is particular to one task. */
export interface Inquiry<Given, Feedback, Picture> {
  given: Given;
  /** `turn` counts from 0. A replay gives the `verdict` that a judge gave before. */
  ask(body: string, turn: number, verdict?: string): Asked<Feedback> | Promise<Asked<Feedback>>;
  /** Undefined for an answer that is not well-formed, which scores 0. */
  score(body: string): number | undefined;
  /** The lowest score that counts as a success. By default, 1. */
  passMark?: number;
  /** The task's own measure of progress, such as the hypotheses left. */
  measure(): number;
  picture(): Picture;
  metrics?(): Record<string, number>;
}

export interface TrailPoint {
  measure: number;
  stalled: boolean;
}

export interface InquiryBoard<Picture> {
  picture: Picture;
  /** Before the first turn, then after each question. */
  trail: TrailPoint[];
  answer?: { text: string; reward: number };
}

export function startInquiry<Given, Feedback, Picture>(
  inquiry: Inquiry<Given, Feedback, Picture>,
): Game<Seen<Given, Feedback>, Reply> {
  const { given, passMark = 1 } = inquiry;
  const trail: TrailPoint[] = [{ measure: inquiry.measure(), stalled: false }];
  let seen: Seen<Given, Feedback> = { given };
  let answer: InquiryBoard<Picture>['answer'];

  const spendTurn = (last: typeof seen.last, signals: Asked<Feedback>['signals']): Step => {
    seen = { given, last };
    trail.push({ measure: inquiry.measure(), stalled: signals.stalled === true });
    return { reward: 0, signals };
  };
  const report = ({ feedback, signals }: Asked<Feedback>): Step => spendTurn(feedback, signals);

  return {
    observe: () => seen,
    step({ tag, body }, recorded) {
      if (tag === 'none') return spendTurn('untagged', { untagged: true, stalled: true });
      if (tag === 'interact') {
        const asked = inquiry.ask(body, trail.length - 1, recorded?.verdict);
        return asked instanceof Promise ? asked.then(report) : report(asked);
      }
      const reward = inquiry.score(body);
      answer = { text: body, reward: reward ?? 0 };
      if (reward === undefined) return { reward: 0, stop: 'failure', signals: { badFormat: true } };
      return { reward, stop: reward >= passMark ? 'success' : 'failure' };
    },
    board: (): InquiryBoard<Picture> => ({ picture: inquiry.picture(), trail: [...trail], answer }),
    metrics: inquiry.metrics,
  };
}

/** The reply to the last question, if it was a valid one. */
export function feedbackOf<Feedback extends object>({ last }: Seen<unknown, Feedback>): Feedback | undefined {
  return typeof last === 'string' ? undefined : last;
}
