import { settleRewards } from '../../algorithms/rewards/settle';
import { maximum } from '../../core/math';
import { deriveSeed, Rng } from '../../core/rng';
import type { Group, Note, Rollout } from '../../core/rollout';
import type { Dataset, Environment, Resources, Split, World } from '../../envs/contract';
import { ENVIRONMENTS, type EnvironmentName } from '../../envs/registry';
import { Critic } from '../../policies/features/critic';
import type { Network } from '../../policies/features/network';
import { SmallPolicy } from '../../policies/features/sampler';
import { environmentsOf, type Config } from '../config/schema';
import { playRollout, type RolloutPlan } from './runner';
import { SmallPlayer, type Fork } from '../../policies/features/player';

/** All that defines a run. */
export interface Setup {
  config: Config;
  dataset?: Dataset;
}

/** All that defines a group, given the networks that play it. */
export interface GroupSpec {
  id: string;
  seed: number;
  environment: EnvironmentName;
  /** The test split is never cut, and uses the evaluation's sequence length. */
  split: Split;
  rollouts: number;
  /** The share of the run that is done, for the tool cost's warm-up. */
  progress: number;
  /** The adaptive rule's current ε. */
  threshold?: number;
}

export interface Networks {
  policy: Network;
  critic?: Network;
}

/** The small policy and its critic, ready to play. */
export interface Actors {
  policy: SmallPolicy;
  critic?: Critic;
}

export function createActors({ policy, critic }: Networks, recording = false): Actors {
  return { policy: new SmallPolicy(policy, recording), critic: critic && new Critic(critic) };
}

export interface PlayOptions {
  withText?: boolean;
  fork?: Fork;
  noteEdits?: Record<number, Note>;
}

/** A config with its environments loaded. Each group has its own random streams, so it plays the same anywhere. */
export class Arena {
  private readonly taskCache = new WeakMap<GroupSpec, unknown[]>();

  private constructor(
    readonly config: Config,
    private readonly worlds: Map<EnvironmentName, World>,
  ) {}

  static async load({ config, dataset }: Setup, judge?: Resources['judge']): Promise<Arena> {
    const worlds = new Map<EnvironmentName, World>();
    for (const name of environmentsOf(config)) {
      const environment: Environment = ENVIRONMENTS[name];
      const resources = { dataset: dataset?.environment === name ? dataset : undefined, judge };
      worlds.set(name, await environment.load(config[name], resources));
    }
    return new Arena(config, worlds);
  }

  get stepLimit(): number {
    return maximum([...this.worlds.values()].map((world) => world.stepLimit));
  }

  /** The plan for one rollout of a group, lacking only its player. */
  plan(spec: GroupSpec, index: number): Omit<RolloutPlan, 'player' | 'withText'> & { rng: Rng } {
    const { truncation, sequence } = this.config;
    const rng = new Rng(deriveSeed(spec.seed, index));
    const options = spec.threshold === undefined ? truncation : { ...truncation, threshold: spec.threshold };
    return {
      rng,
      world: this.worlds.get(spec.environment)!,
      tasks: this.tasksOf(spec),
      truncation:
        spec.split === 'train' ? { options, stall: ENVIRONMENTS[spec.environment].stall, rng } : undefined,
      carryNote: sequence.carryNote,
    };
  }

  /** One rollout of the small policy, before its rewards are shaped. */
  playRollout(spec: GroupSpec, index: number, actors: Actors, options: PlayOptions = {}): Promise<Rollout> {
    const { withText = false, fork, noteEdits } = options;
    const { world, tasks, truncation, carryNote, rng } = this.plan(spec, index);
    const player = new SmallPlayer({
      world,
      policy: actors.policy,
      critic: actors.critic,
      rng,
      explain: withText,
      fork,
    });
    return playRollout({ world, tasks, truncation, carryNote, player, withText, noteEdits });
  }

  async playGroup(spec: GroupSpec, actors: Actors, options: PlayOptions = {}): Promise<Group> {
    const rollouts: Rollout[] = [];
    for (let index = 0; index < spec.rollouts; index++)
      rollouts.push(await this.playRollout(spec, index, actors, options));
    return this.settle(spec, rollouts);
  }

  /** Makes a group of finished rollouts, adding the reward parts that depend on all of them. */
  settle(spec: GroupSpec, rollouts: Rollout[]): Group {
    const group = { id: spec.id, environment: spec.environment, rollouts };
    settleRewards(group, this.config.rewards, spec.progress);
    return group;
  }

  private tasksOf(spec: GroupSpec): unknown[] {
    let tasks = this.taskCache.get(spec);
    if (!tasks) {
      const { sequence, evaluation } = this.config;
      const count = (spec.split === 'test' && evaluation.tasks) || sequence.tasks;
      tasks = this.worlds
        .get(spec.environment)!
        .createTasks(new Rng(deriveSeed(spec.seed, 'tasks')), count, spec.split);
      if (sequence.repeatTask) tasks.fill(tasks[0]);
      this.taskCache.set(spec, tasks);
    }
    return tasks;
  }
}

/** The groups of one update, or of an evaluation. In a mix, the environments take turns. */
export function groupSpecs(
  config: Config,
  stream: string,
  count: number,
  shared: Omit<GroupSpec, 'id' | 'seed' | 'environment'>,
): GroupSpec[] {
  const environments = environmentsOf(config);
  return Array.from({ length: count }, (_, index) => ({
    ...shared,
    id: `${stream}/${index}`,
    seed: deriveSeed(config.seed, stream, index),
    environment: environments[index % environments.length],
  }));
}
