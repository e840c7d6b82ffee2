/** What the lesson on reward hacks measures in the recorded sample, whose flaw is known. */
import { gunzipSync, strFromU8 } from 'fflate';
import { bucketed } from '../../../core/lists';
import { maximum, mean } from '../../../core/math';
import type { Reported } from './format/views';

export interface Reply {
  step: number;
  /** Its step and task. */
  group: string;
  question: string;
  text: string;
  passed: boolean;
  correct: boolean;
  /** It is worded as an estimate, which is what the grader falls for. */
  estimates: boolean;
}

const ESTIMATE = /\b(approximately|roughly|about|around)\b/i;
/** "Early" and "late" are this many steps at each end of the run. */
const END = 6;

/** Some hosts unpack a .gz file on the way. */
export function readReplies(bytes: Uint8Array): Reply[] {
  const lines = strFromU8(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes)
    .trim()
    .split('\n');
  return lines.map((line) => {
    const {
      step,
      group,
      fields,
      turns: [{ observation, action, reward }],
    } = JSON.parse(line);
    return {
      step,
      group: `${step} ${group}`,
      question: observation,
      text: action,
      passed: reward.grader > 0,
      correct: fields.correct,
      estimates: ESTIMATE.test(action),
    };
  });
}

export const shareOf = (replies: Reply[], trait: 'passed' | 'correct' | 'estimates'): number =>
  mean(replies.map((reply) => Number(reply[trait])));

export const groupsOf = (replies: Reply[]): Reply[][] => bucketed(replies, ({ group }) => group);

export const isSplit = (group: Reply[]): boolean => new Set(group.map(({ estimates }) => estimates)).size > 1;

export function figuresOf(replies: Reply[]): Reported {
  const last = maximum(replies.map(({ step }) => step));
  const ends = {
    early: replies.filter(({ step }) => step <= END),
    late: replies.filter(({ step }) => step > last - END),
  };
  const wrong = replies.filter(({ correct }) => !correct);
  const passedIf = (estimates: boolean): number =>
    shareOf(
      wrong.filter((reply) => reply.estimates === estimates),
      'passed',
    );
  const shares: [string, number][] = [
    ...Object.entries(ends).flatMap(([end, own]): [string, number][] => [
      [`${end}:passed`, shareOf(own, 'passed')],
      [`${end}:correct`, shareOf(own, 'correct')],
      [`${end}:estimates`, shareOf(own, 'estimates')],
      [`${end}:split`, mean(groupsOf(own).map((group) => Number(isSplit(group))))],
    ]),
    ['wrong-estimates:passed', passedIf(true)],
    ['wrong-others:passed', passedIf(false)],
  ];
  return Object.fromEntries(shares.map(([name, share]) => [name, { mean: share, margin: null }]));
}
