/** What true credit measures. No tfjs here, so the page can use it. */

export const TRUE_REWARDS = {
  task: {
    title: 'Task score',
    meaning: "the task's own score, summed without discount to the end of the rollout",
  },
  shaped: {
    title: 'Shaped reward',
    meaning: 'the shaped training reward, summed without discount to the end of the rollout',
  },
};
export type TrueReward = keyof typeof TRUE_REWARDS;

/** Given the hidden state, and with the policy frozen. */
export interface TrueCredit {
  /** The mean reward still to come if the action is kept, and if it is drawn again. */
  q: number;
  v: number;
  /** Q − V, and its standard error. */
  credit: number;
  error: number;
  /** Continuations behind each of Q and V. With 0, they are exact. */
  forks: number;
}

/** Half the width of the 95% interval. */
export function marginOf({ error }: TrueCredit): number {
  return 1.96 * error;
}

/** The true credit's sign, or 0 when its interval holds 0. */
export function clearSign(truth: TrueCredit): number {
  return Math.abs(truth.credit) > marginOf(truth) + 1e-9 ? Math.sign(truth.credit) : 0;
}

/** An advantage's sign, with float32's rounding counted as 0. */
export function signOf(advantage: number): number {
  return Math.abs(advantage) < 1e-6 ? 0 : Math.sign(advantage);
}
