/** Harbor's trajectories. A trial's reward and task name lie in other files of its folder. */
import type { Format, Source, Spoken } from '../format';
import { decoded } from '../json';
import { contentText, logprobsOf, readMessage, type Message } from '../messages';
import { folderOf } from '../folders';
import { ownFields } from '../fields';
import { at, has, isRow, need, rowsIn, toName, toNumber, toScore, toText, type Row } from '../values';

const IN_TRIAL =
  /^(.*?\/|)(?:steps\/([^/]+)\/)?(?:agent|artifacts)\/trajectory(?:\.cont-\d+)?\.json(?:\.gz|\.zst)?$/;

export const SIDECARS = ['verifier/reward.txt', 'verifier/reward.json', 'result.json'];

/** The trial's folder, with its final slash, if the path is that of a trajectory in one. */
export function trialFolder(path: string): string | undefined {
  return IN_TRIAL.exec(path)?.[1];
}

function readStep(step: Row): Message[] {
  const message = {
    ...readMessage({ ...step, role: step.source, content: step.message }),
    tokens: toNumber(at(step, 'metrics.completion_tokens')),
    ...logprobsOf(at(step, 'metrics.logprobs')),
    masked: step.is_copied_context === true || toNumber(step.llm_call_count) === 0,
  };
  const results = rowsIn(at(step, 'observation.results')).map(({ content }) => contentText(content));
  return [message, ...results.filter(Boolean).map((text) => ({ role: 'tool', text }))];
}

/** What the trial's other files say of it. A result that is read by itself is `own`. */
function trialOf({ path, sidecars }: Source, own?: Row): Omit<Spoken, 'messages'> & { steps: string[] } {
  const folder = trialFolder(path) ?? folderOf(path);
  const [text, json, result = own] = SIDECARS.map((name) => decoded(sidecars.get(folder + name)));
  const reward = [at(result, 'verifier_result.rewards'), json, text]
    .map((given) => {
      if (!isRow(given)) return given;
      const values = Object.values(given);
      return values.length === 1 ? values[0] : given.reward;
    })
    .find((value) => value !== undefined && value !== null);
  const task = toName(at(result, 'task_name')) ?? /([^/]+)__[^/]+\/$/.exec(folder)?.[1];
  const exception = toName(at(result, 'exception_info.exception_type'));
  const about = {
    exception,
    rewards: at(result, 'verifier_result.rewards') ?? json,
    agent: at(result, 'agent_info'),
  };
  return {
    group: task,
    task,
    score:
      reward === undefined
        ? "ATIF holds no reward, and none was found in the trial's folder"
        : toScore(reward),
    // An agent that runs out of time is still graded, and that reward is its own.
    error: reward === undefined ? exception : undefined,
    stop: exception === 'AgentTimeoutError' ? 'step-limit' : undefined,
    fields: ownFields(about, false),
    steps: rowsIn(at(result, 'step_results')).map((step) => toText(step.step_name)),
  };
}

const isResult = (row: Row): boolean =>
  has(row, 'verifier_result') && (has(row, 'task_name') || has(row, 'trial_name'));

const MOST_CONTINUATIONS = 1000;

export const atif: Format = {
  name: 'atif',
  matches: (row) => toText(row.schema_version).startsWith('ATIF-') || isResult(row),
  spansFiles: () => true,
  open: (source) => (row, index) => {
    const { steps, ...trial } = trialOf(source, isResult(row) ? row : undefined);
    if (isResult(row)) {
      source.remark('Some trials have a result but no trajectory. They count, with no turns to show.');
      return { ...trial, label: source.path.split('/').at(-2), messages: [] };
    }
    // A continuation is found by its own name, as the reference to it does not survive a renaming.
    const [, stem, continuation] =
      /^([^]*?)(?:\.trajectory)?(?:\.cont-(\d+))?(?:\.json)?(?:\.gz|\.zst)?$/.exec(source.path)!;
    const rollout = (trialFolder(source.path) ?? stem) + (index() > 0 ? ` ${index() + 1}` : '');
    const step = IN_TRIAL.exec(source.path)?.[2];
    // Steps that the result does not list stay in the order of their names.
    const place = step === undefined ? 0 : steps.indexOf(step);
    return {
      ...trial,
      group: trial.group ?? rollout,
      label: rollout.split('/').findLast(Boolean),
      messages: rowsIn(need(row, 'steps')).flatMap(readStep),
      part: {
        rollout,
        index: place < 0 ? undefined : place * MOST_CONTINUATIONS + Number(continuation ?? 0),
      },
    };
  },
};
