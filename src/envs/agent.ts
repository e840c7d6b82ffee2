/**
 * The add-on that lets the small policy play an environment: an agent that turns observations into menus of
 * described candidates. It never holds the task, so it cannot peek.
 */
import type { Rng } from '../core/rng';
import type { Claim, StopReason } from '../core/rollout';
import type { TurnContext, World } from './contract';
import type { Choose, FeatureSet } from './features';
import type { Potentials } from './potentials';

declare module './contract' {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- a merged declaration must repeat the parameter
  interface Environment<Options> {
    /** Every feature set that its agent uses. */
    features?: FeatureSet[];
  }
}

/** The critic's view of an agent. Each number is within 0 to 1. */
export interface Situation {
  /** How sure the agent is of what is hidden. */
  confidence: number;
  /** How close it believes it is to finishing well. */
  nearness: number;
}

/** What one episode showed about one subject of the note. */
export interface Topic {
  subject: string;
  /** The claims on offer, wrong ones included, each with what the transcript says of it. */
  options: { claim: Claim; evidence: 'confirmed' | 'refuted' | 'none' }[];
}

/** The small policy's memory and senses during one episode. */
export interface Agent<Observation, Action> {
  /** One turn: any number of decisions that add up to an action. */
  act(choose: Choose, context: TurnContext): Action;
  /** The feedback to its last action. Not called after the final one, which a transcript omits. */
  observe(observation: Observation): void;
  situation(): Situation;
  /** What the note writer may decide on. Claims on other subjects are offered to keep or drop. */
  review?(stop: StopReason): Topic[];
}

export interface AgentWorld<
  Task = unknown,
  Observation = unknown,
  Action = unknown,
  Mind extends Agent<Observation, Action> = Agent<Observation, Action>,
> extends World<Task, Observation, Action> {
  createAgent(first: Observation, note: readonly Claim[], rng: Rng): Mind;
  /** The agent's belief held against the truth. For charts only. */
  potentials?(task: Task, agent: Mind): Potentials;
}

export function hasAgent(world: World): world is AgentWorld {
  return (world as Partial<AgentWorld>).createAgent !== undefined;
}
