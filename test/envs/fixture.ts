import type { Rng } from '../../src/core/rng';

/** What tests need beyond the contract. Each environment has a `<name>.fixture.ts` exporting one by default. */
export interface Fixture<Task = unknown> {
  /** Option sets to check, such as each level. */
  variants: Record<string, unknown>[];
  /** What a split keeps apart, where that is less than the whole task. */
  identity?(task: Task): unknown;
  /** A task that looks the same at the start but hides something else. */
  twin(task: Task, rng: Rng): Task;
  /** Text replies that win the task, knowing its hidden state. */
  winningReplies(task: Task): string[];
}
