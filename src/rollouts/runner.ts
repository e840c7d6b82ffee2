import type { Need } from '../algorithms/advantages/estimator';
import { needsOf } from '../algorithms/advantages/options';
import { settleRewards } from '../algorithms/rewards/settle';
import { InputError } from '../core/errors';
import { maximum, range } from '../core/math';
import { deriveSeed, Rng } from '../core/rng';
import type { Group, Rollout } from '../core/rollout';
import type { Resources, Split, World } from '../envs/contract';
import type { Actor, EnvironmentSet, ModelActor, PendingRollout } from '../policies/contract';
import { createCritic } from '../policies/features/critic';
import type { PolicyOptions } from '../policies/registry';
import { environmentsOf, type Config } from '../training/config/schema';
import { BUILT_IN, type Registry } from '../training/registry';
import { playRollout, type RolloutPlan } from './play';
import type { GroupSpec, Networks, Setup } from './spec';

/** Stands in for a temperature of 0, which cannot be divided by. */
const COLDEST = 1e-9;

export interface PlayOptions extends Partial<
  Pick<RolloutPlan, 'withText' | 'replay' | 'noteEdits' | 'onTurn'>
> {
  /** Supply these, in place of what the config's estimator needs. */
  needs?: Need[];
}

export interface RunnerOptions {
  registry?: Registry;
  judge?: Resources['judge'];
}

/** A config with its environments loaded. Each group has its own random streams, so it plays the same anywhere. */
export class Runner {
  private readonly taskCache = new WeakMap<GroupSpec, unknown[]>();

  private constructor(
    readonly config: Config,
    readonly registry: Registry,
    private readonly worlds: Map<string, World>,
  ) {}

  static async load({ config, dataset }: Setup, options: RunnerOptions = {}): Promise<Runner> {
    const { registry = BUILT_IN, judge } = options;
    const worlds = new Map<string, World>();
    const brief = config.textStyle === 'brief';
    for (const name of environmentsOf(config)) {
      const resources = { dataset: dataset?.environment === name ? dataset : undefined, judge, brief };
      const world = await registry.environments[name].load(config[name], resources);
      worlds.set(name, brief ? { ...world, text: world.brief! } : world);
    }
    return new Runner(config, registry, worlds);
  }

  get stepLimit(): number {
    return maximum([...this.worlds.values()].map((world) => world.stepLimit));
  }

  get environmentSet(): EnvironmentSet<PolicyOptions> {
    const { config, registry, worlds } = this;
    return {
      options: config.policy,
      environments: [...worlds].map(([name, world]) => ({
        name,
        world,
        environment: registry.environments[name],
      })),
      tasks: config.sequence.tasks,
    };
  }

  get needs(): Need[] {
    return needsOf(this.config.credit, this.registry.estimators);
  }

  worldOf({ environment }: GroupSpec): World {
    return this.worlds.get(environment)!;
  }

  /** Why a policy cannot play here, if it cannot. */
  refusal(kind = this.config.policy.kind): string | undefined {
    return this.registry.policies[kind].refusal?.(this.environmentSet);
  }

  async actor(
    { policy: model, critic: network }: Networks,
    record = false,
    split: Split = 'train',
  ): Promise<ModelActor> {
    const refusal = this.refusal(model.kind);
    if (refusal) throw new InputError(refusal);
    const policy = this.registry.policies[model.kind];
    const critic = network && createCritic(network, policy.stateFeatures!(model));
    const temperature = split === 'test' ? Math.max(this.config.evaluation.temperature, COLDEST) : 1;
    return (await policy.loadPlaying()).actor(model, { record, critic, temperature });
  }

  /** The plan for one rollout of a group. */
  plan(spec: GroupSpec, index: number, options: PlayOptions = {}): RolloutPlan {
    const { config, registry } = this;
    const { truncation, sequence } = config;
    const { withText = false, needs = this.needs, replay, noteEdits, onTurn } = options;
    const rng = new Rng(deriveSeed(spec.seed, index));
    const { stall } = registry.environments[spec.environment];
    const rule = registry.rules[truncation.rule];
    const limits = spec.threshold === undefined ? truncation : { ...truncation, threshold: spec.threshold };
    return {
      rng,
      world: this.worldOf(spec),
      tasks: this.tasksOf(spec),
      truncation: spec.split === 'train' ? { rule, options: limits, stall, rng } : undefined,
      carryNote: sequence.carryNote,
      withText,
      withStates: withText || needs.includes('states'),
      withActions: needs.includes('actions'),
      withTokens: withText || needs.includes('entropies') || needs.includes('logprobs'),
      replay,
      noteEdits,
      onTurn,
    };
  }

  /** One rollout, for an actor to play. Its rewards are not shaped until its group is settled. */
  pending(spec: GroupSpec, index: number, options?: PlayOptions): PendingRollout {
    const plan = this.plan(spec, index, options);
    const { world, rng, withTokens = false } = plan;
    return { world, rng, explain: withTokens, play: (player) => playRollout(plan, player) };
  }

  /** Hands the actor as many groups at once as it likes, and each finished group to `take`. */
  async playGroups<Kept>(
    specs: GroupSpec[],
    actor: Actor,
    take: (group: Group, spec: GroupSpec) => Kept | Promise<Kept>,
    optionsOf: (spec: GroupSpec) => PlayOptions = () => ({}),
  ): Promise<Kept[]> {
    const kept: Kept[] = [];
    while (kept.length < specs.length) {
      const count = Math.max(1, Math.floor(actor.together / specs[kept.length].rollouts));
      const some = specs.slice(kept.length, kept.length + count);
      const pending = some.flatMap((spec) => {
        const options = optionsOf(spec);
        return range(spec.rollouts).map((index) => this.pending(spec, index, options));
      });
      const rollouts = await actor.play(pending);
      for (const spec of some) {
        const taken = take(this.settle(spec, rollouts.splice(0, spec.rollouts)), spec);
        kept.push(taken instanceof Promise ? await taken : taken);
      }
    }
    return kept;
  }

  async playGroup(spec: GroupSpec, actor: Actor, options: PlayOptions = {}): Promise<Group> {
    return (
      await this.playGroups(
        [spec],
        actor,
        (group) => group,
        () => options,
      )
    )[0];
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
      tasks = this.worldOf(spec).createTasks(new Rng(deriveSeed(spec.seed, 'tasks')), count, spec.split);
      if (sequence.repeatTask) tasks.fill(tasks[0]);
      this.taskCache.set(spec, tasks);
    }
    return tasks;
  }
}
