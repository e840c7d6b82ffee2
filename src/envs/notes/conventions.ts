/** What CoD's environments have in common: the reply format and the step penalty. */

export const ANSWER_FORMAT =
  'Think if you like, then give exactly one action between <answer> and </answer>.';

export function tagAnswer(action: string): string {
  return `<answer>${action}</answer>`;
}

/** The action of a reply, if each tag occurs exactly once and in order. */
export function readAnswer(reply: string): string | undefined {
  const opened = reply.split('<answer>');
  if (opened.length !== 2 || opened[0].includes('</answer>')) return undefined;
  const closed = opened[1].split('</answer>');
  return closed.length === 2 ? closed[0].trim() : undefined;
}

/** r = 1 − 0.1 · n / H */
export function successReward(stepsUsed: number, stepLimit: number): number {
  return 1 - (0.1 * stepsUsed) / stepLimit;
}
