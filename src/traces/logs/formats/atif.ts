/** Harbor's trajectories. A trial's reward and task name lie in other files of its folder. */
import type { Format, Source } from '../format';
import { decoded } from '../json';
import { contentText, readMessage, type Message } from '../messages';
import { at, isRow, need, rowsIn, toName, toNumber, toScore, toText, type Row, type Score } from '../values';

const IN_TRIAL = /^(.*\/|)(?:agent|artifacts)\/trajectory(?:\.cont-\d+)?\.json$/;

export const SIDECARS = ['verifier/reward.txt', 'verifier/reward.json', 'result.json'];

/** The trial's folder, with its final slash, if the path is that of a trajectory in one. */
export function trialFolder(path: string): string | undefined {
  return IN_TRIAL.exec(path)?.[1];
}

function readStep(step: Row): Message[] {
  const message = {
    ...readMessage({ ...step, role: step.source, content: step.message }),
    tokens: toNumber(at(step, 'metrics.completion_tokens')),
    masked: step.is_copied_context === true || toNumber(step.llm_call_count) === 0,
  };
  const results = rowsIn(at(step, 'observation.results')).map(({ content }) => contentText(content));
  return [message, ...results.filter(Boolean).map((text) => ({ role: 'tool', text }))];
}

function trialOf({ path, sidecars }: Source): { task?: string; score: Score } {
  const folder = trialFolder(path) ?? path.replace(/[^/]*$/, '');
  const [text, json, result] = SIDECARS.map((name) => decoded(sidecars.get(folder + name)));
  const reward = [at(result, 'verifier_result.rewards'), json, text]
    .map((given) => {
      if (!isRow(given)) return given;
      const values = Object.values(given);
      return values.length === 1 ? values[0] : given.reward;
    })
    .find((value) => value !== undefined && value !== null);
  return {
    task: toName(at(result, 'task_name')) ?? /([^/]+)__[^/]+\/$/.exec(folder)?.[1],
    score:
      reward === undefined
        ? "ATIF holds no reward, and none was found in the trial's folder"
        : toScore(reward),
  };
}

export const atif: Format = {
  name: 'atif',
  matches: (row) => toText(row.schema_version).startsWith('ATIF-'),
  spansFiles: () => true,
  open: (source) => (row, index) => {
    const { task, score } = trialOf(source);
    // A continuation is found by its own name, as the reference to it does not survive a renaming.
    const [, stem, continuation] = /^([^]*?)(?:\.trajectory)?(?:\.cont-(\d+))?(?:\.json)?$/.exec(
      source.path,
    )!;
    const rollout = (trialFolder(source.path) ?? stem) + (index > 0 ? ` ${index + 1}` : '');
    const label = rollout.split('/').findLast(Boolean);
    return {
      group: task ?? rollout,
      label,
      messages: rowsIn(need(row, 'steps')).flatMap(readStep),
      score,
      part: { rollout, index: Number(continuation ?? 0) },
    };
  },
};
