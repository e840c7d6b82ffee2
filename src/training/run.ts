/** What a run leaves behind. The page, the database and the run file all hold this one type. */
import type { Drift } from '../algorithms/advantages/credit';
import type { Summary } from '../rollouts/tally';
import type { Group, GroupCredit } from '../core/rollout';
import type { Prompting } from '../policies/llm/prompts';
import type { Adapter, Checkpoint, PolicyState, Position } from './checkpoint';
import type { Evaluation } from './evaluate';
import type { Optimisation } from './learner/learn';
import type { GroupSpec, Networks, Setup } from '../rollouts/spec';

/** One point of every chart. A player whose weights are not trained has no `optimisation`. */
export interface UpdateMetrics extends Summary, Drift {
  /** Counted from 1. */
  update: number;
  /** Decisions or tokens so far. */
  decisions: number;
  /** Rollouts spent so far, as in a checkpoint. */
  rollouts: number;
  optimisation?: Optimisation;
}

/** A group kept to look at, with the credit that training gave it. */
export interface Sample {
  update: number;
  group: Group;
  credit: GroupCredit;
  /** What replays or forks it. Only a trained policy's groups have one. */
  origin?: { spec: GroupSpec; networks: Networks };
}

export interface Run extends Setup {
  /** What its file calls it, where the user renamed it. */
  name?: string;
  /** Who played, when it was not a policy in training. Such a run has no checkpoint. */
  player?: string;
  /** What a model's run has cost so far. */
  spending?: Record<string, number>;
  /** How the model was last asked. A resumed run and its forks ask the same way. */
  prompting?: Prompting;
  checkpoint?: Checkpoint;
  /** What takes the checkpoint's place when a pretrained model is trained. */
  adapter?: Adapter;
  history: UpdateMetrics[];
  samples: Sample[];
  /** On the evaluation tasks: uniform random play, the base policy, and the policy at the end. */
  random?: Evaluation;
  before?: Evaluation;
  after?: Evaluation;
}

/** Whether there is anything in it to lose. */
export function hasResults({ history, samples }: Run): boolean {
  return history.length > 0 || samples.length > 0;
}

const MAX_HISTORY = 1000;
const MAX_SAMPLES = 16;

/**
 * Appends within a bound. When full, it drops the entry whose neighbours are closest together,
 * so what is left spreads evenly over the run and keeps its first and its latest.
 */
function appendThinned<Entry extends { update: number }>(
  entries: Entry[],
  entry: Entry,
  limit: number,
): Entry[] {
  const all = [...entries, entry];
  if (all.length <= limit) return all;
  const gap = (index: number): number => all[index + 1].update - all[index - 1].update;
  let densest = 1;
  for (let index = 2; index < all.length - 1; index++) if (gap(index) < gap(densest)) densest = index;
  return all.toSpliced(densest, 1);
}

/** What the loop gives after each update. */
export interface Progress<State = PolicyState> {
  checkpoint: Position & State;
  metrics: UpdateMetrics;
  samples: Sample[];
}

export function withProgress(run: Run, progress: Progress): Run {
  return { ...withUpdate(run, progress), checkpoint: progress.checkpoint };
}

export function withUpdate(run: Run, { metrics, samples }: Omit<Progress, 'checkpoint'>): Run {
  return {
    ...run,
    history: appendThinned(run.history, metrics, MAX_HISTORY),
    samples: samples.reduce((kept, sample) => appendThinned(kept, sample, MAX_SAMPLES), run.samples),
    after: undefined,
  };
}
