/** A policy in training whose weights are in this process, and whose update runs on tfjs. */
import type { QueuedCredit } from '../../algorithms/advantages/credit';
import type { Batch } from '../../rollouts/batch';
import { Runner } from '../../rollouts/runner';
import type { GroupSpec, Networks, Setup } from '../../rollouts/spec';
import type { Tally } from '../../rollouts/tally';
import { deviceLimits, unlessDeviceLost } from '../backend';
import { initialCheckpoint } from '../basePolicy';
import { playingNetworks, type Checkpoint, type PolicyState } from '../checkpoint';
import { evaluate, randomModel } from '../evaluate';
import { lossSettingsOf } from '../learner/gradients';
import { learn, type Optimisation } from '../learner/learn';
import { groupFootprint, refuseTooLarge } from '../learner/limits';
import { noteTokenChanges } from '../learner/tokenChanges';
import type { Registry } from '../registry';
import { localSource, type RolloutSource } from '../source';
import { trainingSpecs } from '../specs';
import type { Evaluations, TrainablePolicy } from './contract';

export interface LocalOptions {
  registry?: Registry;
  source?: RolloutSource;
}

export class LocalPolicy implements TrainablePolicy<PolicyState, Batch> {
  private state: PolicyState;

  constructor(
    readonly runner: Runner,
    { policy, critic, base, stale }: PolicyState,
    private readonly source = localSource(runner),
  ) {
    this.state = { policy, critic, base, stale };
  }

  /** At the run's checkpoint, or else at its base. It refuses a batch that is too large for this device. */
  static async open(
    run: Setup & { checkpoint?: Checkpoint },
    { registry, source }: LocalOptions = {},
  ): Promise<LocalPolicy> {
    const runner = await Runner.load(run, { registry });
    const state = run.checkpoint ?? (await unlessDeviceLost(() => initialCheckpoint(runner, source)));
    const policy = new LocalPolicy(runner, state, source);
    await policy.checkSize();
    return policy;
  }

  get networks(): Networks {
    return playingNetworks(this.state);
  }

  play(specs: GroupSpec[], shown: string[] = []): Promise<Batch> {
    return this.source.batch(specs, this.networks, { shown });
  }

  tally(specs: GroupSpec[]): Promise<Tally[]> {
    return this.source.tallies(specs, this.networks);
  }

  async learn(batch: Batch, credit: QueuedCredit): Promise<Optimisation> {
    const { runner, state, source } = this;
    const { config, registry } = runner;
    const { policy, critic, optimisation, trace } = await learn(
      batch,
      credit,
      state,
      config,
      registry,
      source.gradients,
    );
    const before = state.policy.network;
    for (const [index, group] of batch.shown.entries()) {
      if (!group || !trace) continue;
      const settings = await lossSettingsOf(state.base, config.loss, registry);
      await noteTokenChanges(group, index, batch, settings, { before, after: policy.network, trace });
    }
    const { staleness } = config.optimiser;
    const stale = staleness > 0 ? [...state.stale, before].slice(-staleness) : [];
    this.state = { policy, critic, base: state.base, stale };
    return optimisation;
  }

  save(): PolicyState {
    return this.state;
  }

  evaluate(): Promise<Evaluations> {
    const { runner, state, source } = this;
    return unlessDeviceLost(async () => ({
      random: await evaluate(randomModel(state.base, runner), runner.config, source),
      before: await evaluate(state.base, runner.config, source),
      after: await evaluate(state.policy.network, runner.config, source),
    }));
  }

  /** The most groups that an update has room for, judging by one played group. It throws if the config has more. */
  checkSize(): Promise<number> {
    const { config, registry } = this.runner;
    const { base } = this.state;
    return unlessDeviceLost(async () => {
      const probe = await this.play(trainingSpecs(config).slice(0, 1));
      const learning = await registry.policies[base.kind].loadLearning();
      const footprint = groupFootprint(probe, learning.footprint?.(probe.decisions, base));
      return refuseTooLarge(config.batch.groups, footprint, deviceLimits());
    });
  }
}
