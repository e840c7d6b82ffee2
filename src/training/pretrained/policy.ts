/** A policy in training whose weights are a LoRA adapter on a Tinker server. */
import PQueue from 'p-queue';
import type { QueuedCredit } from '../../algorithms/advantages/credit';
import { tabulate } from '../../algorithms/advantages/table';
import { InputError } from '../../core/errors';
import { range, sum } from '../../core/math';
import { turnsOf, type Group, type Rollout } from '../../core/rollout';
import { DEFAULT_PROMPTS } from '../../policies/llm/prompts';
import { TextPlayer } from '../../policies/llm/textPlayer';
import type { ModelLimits, Tinker } from '../../policies/tinker/api';
import { Speaker, type Sampling } from '../../policies/tinker/speaker';
import { batchOf } from '../../rollouts/batch';
import type { Runner } from '../../rollouts/runner';
import type { GroupSpec } from '../../rollouts/spec';
import { tallyGroup, type Tally } from '../../rollouts/tally';
import type { Adapter } from '../checkpoint';
import { evaluationOf, evaluationSpecs, type Evaluation } from '../evaluate';
import type { Optimisation } from '../learner/learn';
import type { RunPlayer } from '../players/contract';
import { isSkyRlJax, learnOnServer, type SequenceBatch } from './learn';
import { checkServerCanTrain, UNSCORED_SHARE } from './run';

/** Enough to fill a server's batches, without opening an environment for every rollout of a large evaluation. */
const ROLLOUTS_AT_ONCE = 256;

interface PlayedGroup {
  group: Group;
  /** One for each rollout. */
  speakers: Speaker[];
}

function tallyOf({ group, speakers }: PlayedGroup): Tally {
  const { rollouts } = group;
  return {
    ...tallyGroup(group),
    // A cut reply that is left unscored is no turn, but its tokens were generated.
    tokens: [sum(speakers.flatMap(({ replies }) => replies.map(({ tokens }) => tokens.length)))],
    [`metric:${UNSCORED_SHARE}`]: [
      rollouts.filter((one) => one.unscored !== undefined).length,
      rollouts.length,
    ],
  };
}

export class PretrainedPolicy implements RunPlayer<Pick<Adapter, 'state'>, SequenceBatch> {
  private state?: string;
  private update: number;
  /** Set while the server's adapter is known to hold exactly `state`. */
  private opened?: ModelLimits;
  private isPublished = false;
  private isJax?: boolean;
  /** Dynamic sampling asks for a group twice, and a server need not sample the same again. */
  private readonly played = new WeakMap<GroupSpec, PlayedGroup>();
  private readonly queue = new PQueue({ concurrency: ROLLOUTS_AT_ONCE });

  constructor(
    readonly runner: Runner,
    private readonly adapter: Adapter,
    private readonly tinker: Tinker,
  ) {
    checkServerCanTrain(runner.config, runner.registry);
    ({ state: this.state, update: this.update } = adapter);
  }

  /** Brings the server to the last whole update. After a failure that takes a new adapter, so no step is applied twice. */
  async open(): Promise<ModelLimits> {
    if (this.opened) return this.opened;
    const { tinker, state } = this;
    const wanted = { rank: this.adapter.options.rank, seed: this.runner.config.seed, state };
    let limits = await tinker('open', wanted);
    this.isJax ??= await isSkyRlJax(tinker);
    if (this.isJax) {
      // It hands an adapter the gradient that a killed run left in its place. Only a step clears that, and spoils Adam's state.
      await tinker('optim_step', { adam: { learning_rate: 0 } });
      limits = await tinker('open', wanted);
    }
    this.isPublished = false;
    return (this.opened = limits);
  }

  async play(specs: GroupSpec[], shown: string[]): Promise<SequenceBatch> {
    const played = await this.playGroups(specs);
    const groups = played.map(({ group }) => group);
    const rollouts = groups.flatMap((group) => group.rollouts);
    const scored = played
      .flatMap(({ speakers }) => speakers)
      .filter((_, at) => rollouts[at].unscored === undefined);
    if (scored.length === 0)
      throw new InputError(`No rollout of this batch could be scored. ${rollouts[0].unscored}`);
    const { config, stepLimit } = this.runner;
    return {
      ...batchOf(groups),
      // Dr. GRPO's average reads its constant from the shape, so that must not depend on the play.
      turns: tabulate(groups, [groups.length, specs[0].rollouts, 2 * config.sequence.tasks - 1, stepLimit]),
      tallies: played.map(tallyOf),
      shown: groups.map((group) => (shown.includes(group.id) ? group : undefined)),
      decisions: {
        logProb: Float32Array.from(
          scored.flatMap(({ replies }) => replies.flatMap(({ logprobs }) => logprobs)),
        ),
        sequences: scored.flatMap(({ sequences }) => sequences).filter(({ sampled }) => sampled.length > 0),
      },
      states: new Float32Array(),
    };
  }

  async tally(specs: GroupSpec[]): Promise<Tally[]> {
    return (await this.playGroups(specs)).map(tallyOf);
  }

  async learn(batch: SequenceBatch, credit: QueuedCredit): Promise<Optimisation> {
    const { runner, tinker } = this;
    if (batch.decisions.sequences.length === 0)
      throw new InputError('No prompt of this batch fits in the context, so there is nothing to train on.');
    const opened = await this.open();
    this.opened = undefined;
    const optimisation = await learnOnServer(batch, await credit.read(), runner, {
      tinker,
      averages: this.isJax!,
    });
    this.state = await tinker('save', { name: `update-${this.update + 1}` });
    this.update++;
    [this.opened, this.isPublished] = [opened, false];
    return optimisation;
  }

  save(): Pick<Adapter, 'state'> {
    return { state: this.state };
  }

  /** On the evaluation tasks, with the adapter or without it. */
  async evaluate(which: 'base' | 'trained'): Promise<Evaluation> {
    const { config } = this.runner;
    const specs = evaluationSpecs(config);
    const played = await this.playGroups(specs, which === 'base', config.evaluation.temperature);
    return evaluationOf(config, specs, played.map(tallyOf));
  }

  private async playGroups(
    specs: GroupSpec[],
    withoutAdapter = false,
    temperature = 1,
  ): Promise<PlayedGroup[]> {
    const { tinker, runner, adapter } = this;
    const limits = await this.open();
    // A new adapter changes nothing, so the base model stands in for it.
    const base = withoutAdapter || this.state === undefined;
    if (!base && !this.isPublished) await tinker('publish', {});
    this.isPublished ||= !base;
    const contextTokens = Math.min(
      adapter.options.contextTokens || Infinity,
      limits.contextTokens ?? Infinity,
    );
    const sampling = { ...adapter.options, ...limits, contextTokens, tinker, base, temperature };

    const playGroup = async (spec: GroupSpec): Promise<PlayedGroup> => {
      const all = await this.queue.addAll(
        range(spec.rollouts).map((index) => () => this.playRollout(spec, index, sampling)),
      );
      const played = {
        group: runner.settle(
          spec,
          all.map(([rollout]) => rollout),
        ),
        speakers: all.map(([, speaker]) => speaker),
      };
      this.played.set(spec, played);
      return played;
    };
    return Promise.all(specs.map((spec) => this.played.get(spec) ?? playGroup(spec))).finally(() =>
      this.queue.clear(),
    );
  }

  private async playRollout(spec: GroupSpec, index: number, sampling: Sampling): Promise<[Rollout, Speaker]> {
    const { world, rng, play } = this.runner.pending(spec, index, { withText: true });
    const speaker = new Speaker(sampling, rng);
    const rollout = await play(new TextPlayer(world, DEFAULT_PROMPTS, speaker.speak));
    turnsOf(rollout).forEach((turn, at) => {
      ({ logprobs: turn.logprobs, texts: turn.tokenTexts } = speaker.replies[at]);
    });
    return [rollout, speaker];
  }
}
