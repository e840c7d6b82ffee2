/** A made-up run as the files that its trainer would write. */
import { rewardOf, tokensOf, type Run, type Sample, type Task } from './run';
import type { Trainer } from './trainers';

type Row = Record<string, unknown>;

/** Python's json writes NaN bare. */
const linesOf = (rows: Row[]): string =>
  rows
    .map(
      (row) =>
        `${JSON.stringify(row, (_, value) => (Number.isNaN(value) ? '<NaN>' : value)).replaceAll('"<NaN>"', 'NaN')}\n`,
    )
    .join('');

export function filesOf(run: Run, layout: Trainer['layout']): Record<string, string> {
  const rowsOf = (rowOf: (sample: Sample, task: Task) => Row): Row[][] =>
    run.steps.map((tasks, step) =>
      tasks.flatMap((task) => task.samples.map((sample) => ({ step: step + 1, ...rowOf(sample, task) }))),
    );
  const shared = ({ fields, isCut, actions }: Sample, { answer }: Task): Row => ({
    ...fields,
    [run.names.reference]: `${answer}`,
    ...(run.tellsStops && {
      finish_reason: isCut ? 'length' : 'stop',
      completion_tokens: tokensOf(actions[0]),
    }),
  });
  const reward = (sample: Sample): number | null => rewardOf(sample, run) ?? null;

  if (layout === 'turns') {
    const rows = rowsOf((sample, { id }) => ({
      format: 'credit-lab-rollout',
      group: id,
      reward: reward(sample),
      turns: sample.actions.map((action, turn) => ({
        action,
        observation: sample.states[turn],
        state: sample.states[turn],
        advantage: sample.advantages?.[turn],
      })),
    }));
    return { 'rollouts.jsonl': linesOf(rows.flat()) };
  }
  if (layout === 'table') {
    const rows = rowsOf((sample, task) => ({
      uid: task.id,
      prompt: task.prompt,
      response: sample.actions[0],
      reward: reward(sample),
      advantage: sample.advantages?.[0],
      ...shared(sample, task),
    }));
    return { 'rollouts.jsonl': linesOf(rows.flat()) };
  }
  if (layout === 'verl') {
    const rows = rowsOf((sample, task) => ({
      input: task.prompt,
      output: sample.actions[0],
      score: reward(sample),
      ...shared(sample, task),
    }));
    return Object.fromEntries(rows.map((own, step) => [`${step + 1}.jsonl`, linesOf(own)]));
  }
  const parts = Object.keys(run.grade(true, 1));
  const rows = rowsOf((sample, { prompt }) => ({
    prompt,
    completion: sample.actions[0],
    ...Object.fromEntries(parts.map((name) => [name, sample.parts?.[name] ?? null])),
    advantage: sample.advantages![0],
  }));
  return Object.fromEntries(
    rows.map((own, step) => [
      `completions_${step + 1}.table.json`,
      JSON.stringify({ columns: Object.keys(own[0]), data: own.map(Object.values) }),
    ]),
  );
}
