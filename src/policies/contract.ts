/**
 * A trainable policy plays a batch of rollouts, gives the log-probabilities of recorded decisions,
 * turns a slope per decision into gradients, and holds named weights. The loop, the losses, Adam,
 * the checkpoint, the run file and true credit know only this.
 */
import type { Tensor } from '@tensorflow/tfjs';
import type * as z from 'zod';
import type { Rng } from '../core/rng';
import type { Rollout } from '../core/rollout';
import type { Environment, World } from '../envs/contract';
import type { FeatureSet } from '../envs/features';
import type { Probe } from '../envs/probes/probe';
import type { Solution } from '../envs/probes/solve';
import type { Player } from './player';

/** Plain data, which crosses between workers and into files. With all weights 0, it chooses uniformly. */
export interface Model {
  /** The name of the policy that it belongs to. */
  kind: string;
  /** All of them in one array, in the order of the policy's `shapes`. */
  weights: Float32Array;
}

/** What a policy recorded while playing, in the order of rollouts and turns. A turn's `tokens` says how many are its own. */
export interface Decisions {
  logProb: Float32Array;
}

/** One rollout that waits for its player. All its randomness must come from `rng`, so that it can be replayed and forked. */
export interface PendingRollout {
  world: World;
  rng: Rng;
  /** Somebody will look at it, so the player should say what it could have done instead. */
  explain: boolean;
  play(player: Player): Promise<Rollout>;
}

/** What a player needs of the critic. */
export interface Valuer {
  /** The value of a row of the policy's `stateFeatures`, and a number by which `rows` finds it again. */
  assess(state: Float32Array): { value: number; row: number };
  rows(numbers: number[]): Float32Array;
}

export interface Recording<D extends Decisions = Decisions> {
  decisions: D;
  /** The critic's input for each turn. Empty without a critic. */
  states: Float32Array;
}

/** Whoever plays: a model, a remote LLM or a person. It gives each rollout a player of its own. */
export interface Actor {
  /** How many rollouts it would like to be given at once. */
  together: number;
  /** It may play them in turn, or in lock-step. A rollout must not depend on which others come with it. */
  play(pending: PendingRollout[]): Promise<Rollout[]>;
  /** What its actions are worth on a probe, exactly. The gradient is by its own weights. */
  solve?(probe: Probe): Solution;
}

export interface ModelActor<D extends Decisions = Decisions> extends Actor {
  /** Of all that it has played, if it was asked to record. */
  recorded(): Recording<D>;
}

export interface Playing<M extends Model = Model, D extends Decisions = Decisions> {
  /** It samples from softmax(logits / temperature), and the temperature is above 0. */
  actor(model: M, options: { record: boolean; critic?: Valuer; temperature: number }): ModelActor<D>;
  /** Gives what one actor would have recorded, had it played all the parts. */
  join(parts: D[]): D;
}

/** The policy's view of recorded decisions under one set of weights. */
export interface Pass {
  /** Of the choice that was made, and of the whole distribution, per decision. */
  logProb: Tensor;
  entropy: Tensor;
  /** The gradient of Σ (logProbSlope · logProb + entropySlope · entropy), with as many numbers as the weights. */
  backward(logProbSlope: Tensor, entropySlope?: Tensor): Tensor;
}

export interface Compaction {
  /** The number of decisions to pad up to. Those added have a log-probability and an entropy of 0. */
  length?: number;
  /** One per decision. Where it is 0 the slopes will be 0, so the backward pass may leave the decision out. */
  learnsFrom?: ArrayLike<number>;
}

/** In bytes. */
export interface Footprint {
  memory: number;
  largestBuffer: number;
}

/** What a run is to be played on. */
export interface EnvironmentSet<Options> {
  options: Options;
  environments: { name: string; environment: Environment; world: World }[];
  /** The length of a sequence. */
  tasks: number;
}

export interface Descent {
  steps: number;
  learningRate: number;
  maxGradientNorm: number;
}

/** What a policy may use to make its base model. */
export interface BaseTools<M extends Model, D extends Decisions> {
  rng: Rng;
  play(model: M): Promise<D>;
  /** Raises the likelihood of the recorded choices. */
  imitate(model: M, examples: D, descent: Descent): Promise<M>;
}

export interface Learning<M extends Model = Model, D extends Decisions = Decisions, Options = unknown> {
  /** The model that training starts from. */
  base(environmentSet: EnvironmentSet<Options>, tools: BaseTools<M, D>): Promise<M>;
  /** Uploads the decisions once, and returns the pass over them. It is called inside `tf.tidy`, with flat weights. */
  prepare(decisions: D, model: M, compaction: Compaction): (weights: Tensor) => Pass;
  /** An upper estimate of what that pass holds at once. */
  footprint?(decisions: D, model: M): Footprint;
  /** Decisions `from` up to `to`, which are those of whole rollouts. Minibatches and shards need it. */
  slice?(decisions: D, from: number, to: number): D;
  /** Adds to each total the gradient for one set of slopes. Only a policy that does this faster than one by one needs it. */
  addGradients?(totals: Float32Array[], decisions: D, model: M, slopes: Float32Array[]): void;
  /** An update is worked out in shards, which bounds its memory and lets a pool share it. */
  inShards?: boolean;
}

/** What the page needs to know up front. The rest loads on demand, and playing need not load tfjs. */
export interface Policy<
  M extends Model = Model,
  D extends Decisions = Decisions,
  Options extends z.ZodRawShape = z.ZodRawShape,
> {
  name: string;
  title: string;
  /** Its settings, which join the config's `policy` section. */
  options: Options;
  /** It plays on tfjs, so whoever plays it starts a backend first. */
  playsOnBackend?: boolean;
  /** It reads brief text and no other. */
  needsBriefText?: boolean;
  /** It plays one probe and nothing else. */
  needsProbe?: boolean;
  /** What a stored model holds beside its kind and weights. */
  stored: z.ZodType<Omit<M, keyof Model>>;
  /** The weights by name. */
  shapes(model: M): Record<string, number[]>;
  /** What its critic sees. Without this it cannot have one. */
  stateFeatures?(model: M): FeatureSet;
  /** Why it cannot play there, if it cannot. */
  refusal?(environmentSet: EnvironmentSet<z.output<z.ZodObject<Options>>>): string | undefined;
  loadPlaying(): Promise<Playing<M, D>>;
  loadLearning(): Promise<Learning<M, D, z.output<z.ZodObject<Options>>>>;
}

export function definePolicy<M extends Model, D extends Decisions, Options extends z.ZodRawShape>(
  policy: Policy<M, D, Options>,
): Policy<M, D, Options> {
  return policy;
}

export function weightCount(shapes: Record<string, number[]>): number {
  const sizes = Object.values(shapes).map((shape) => shape.reduce((size, length) => size * length, 1));
  return sizes.reduce((total, size) => total + size, 0);
}
