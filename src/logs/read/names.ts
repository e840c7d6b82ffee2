/** The usual names of fields, in the order in which they are tried. */
import { folded, type Row } from './values';

export const REWARDS = [
  'reward',
  'score',
  'evaluation_result.score',
  'total_reward',
  'final_reward',
  'metadata.reward',
  'rewards',
];
/** These name a task, which may come again at another step. */
export const TASKS = ['prompt_id', 'example_id', 'task_id', 'problem_id', 'question_id'];
const MORE_TASKS = [
  'input_metadata.row_id',
  'data_id',
  'instance_id',
  'task_name',
  'metadata.task_id',
  'metadata.instance_id',
  'qid',
  'query_id',
  'problem_idx',
  'question_idx',
  'task_idx',
  'task_index',
];
export const ALL_TASKS = [...TASKS, ...MORE_TASKS];
export const GROUPS = [
  'group',
  'group_id',
  ...TASKS,
  'uid',
  ...MORE_TASKS,
  'group_index',
  'group_uid',
  'prompt_uid',
  'group_idx',
  'prompt_idx',
  'prompt_index',
];
export const STEPS = [
  'step',
  'global_step',
  'training_step',
  'train_step',
  'global_steps',
  'iteration',
  'iter',
  'trainer_step',
];
/** These may count training's steps too, or something else. */
export const BATCHES = ['batch_idx', 'batch', 'update', 'policy_version', 'checkpoint', 'epoch'];
export const ROLLOUTS = [
  'rollout_id',
  'trajectory_id',
  'traj_id',
  'traj_uid',
  'episode_id',
  'rollout_uid',
  'trajectory_uid',
  'trace_id',
  'session_id',
  'conversation_id',
  'rollout',
  'episode',
];
export const TURNS = [
  'turn_index',
  'turn',
  'turn_idx',
  'turn_id',
  'turn_number',
  'step_index',
  'step_idx',
  'step_id',
  'timestep',
];
/** Flags that are on only at a rollout's last turn. */
export const DONE = [
  'done',
  'is_done',
  'terminated',
  'terminal',
  'is_terminal',
  'is_last',
  'is_last_step',
  'episode_done',
];
export const MESSAGES = ['messages', 'conversation', 'conversations', 'trajectory'];
export const PROMPTS = ['prompt', 'input', 'question', 'query', 'instruction', 'observation'];
export const REPLIES = ['completion', 'response', 'output', 'generation', 'action'];
/** With no id, tasks that share a prompt can still differ in their right answer. */
export const ANSWERS = ['gts', 'ground_truth', 'gold', 'target', 'reference'];
/** Flags by which a log says that the task was solved. */
export const VERDICTS = [
  'success',
  'is_success',
  'solved',
  'resolved',
  'won',
  'correct',
  'is_correct',
  'passed',
  'acc',
];
export const TOKEN_COUNTS = [
  'completion_tokens',
  'output_tokens',
  'response_length',
  'completion_length',
  'usage.completion_tokens',
  'token_usage.output_tokens',
];
export const LOGPROBS = ['logprobs', 'log_probs', 'rollout_log_probs', 'response_logprobs'];
export const STOPS = ['finish_reason', 'stop_reason', 'stop_condition', 'termination_reason', 'status'];

const OTHERS = [
  'advantage',
  'error',
  'truncated',
  'is_truncated',
  'overlong_reward',
  'answer',
  'is_padding',
  'input_prompt',
  'output_response',
  'role',
  'content',
  'title',
  'text',
  'contents',
  'answers',
  'split',
];
const PLURALS = ['prompts', 'completions', 'responses'];

const KNOWN = new Map(
  [
    REWARDS,
    GROUPS,
    STEPS,
    ROLLOUTS,
    TURNS,
    DONE,
    MESSAGES,
    PROMPTS,
    REPLIES,
    ANSWERS,
    VERDICTS,
    TOKEN_COUNTS,
    LOGPROBS,
    STOPS,
    OTHERS,
    PLURALS,
  ]
    .flat()
    .map((name) => [folded(name), name]),
);

/** Every row of a log has the same few names. */
const spellings = new Map<string, string>();

function usualSpelling(name: string): string {
  if (spellings.size > 10_000) spellings.clear();
  if (!spellings.has(name)) spellings.set(name, (!name.startsWith('_') && KNOWN.get(folded(name))) || name);
  return spellings.get(name)!;
}

/** The row with known names in their usual spelling. The others keep theirs, as the user picks them by name. */
export function withUsualNames(row: Row): Row {
  for (const name in row) {
    if (usualSpelling(name) === name) continue;
    const renamed = ([own, value]: [string, unknown]): [string, unknown] => [
      Object.hasOwn(row, usualSpelling(own)) ? own : usualSpelling(own),
      value,
    ];
    return Object.fromEntries(Object.entries(row).map(renamed));
  }
  return row;
}
