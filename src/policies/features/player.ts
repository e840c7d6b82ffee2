import type { Choose } from '../../envs/features';
import type { Rng } from '../../core/rng';
import type { Claim, Decision, Episode, Note, Potentials } from '../../core/rollout';
import type { Agent, TurnContext, World } from '../../envs/contract';
import { writeNote } from '../../envs/notes/writer';
import type { Critic, State } from './critic';
import type { SmallPolicy } from './sampler';
import type { Move, Player } from '../player';

/**
 * A rollout is a function of its seed, so playing the same seed up to a turn restores the world,
 * the belief and the note exactly. From that point a fork draws fresh randomness.
 */
export interface Fork {
  /** Counted over the whole rollout, update turns included. */
  turn: number;
  /** Keep that turn's action, to measure Q, or draw it again, to measure V. */
  keepAction: boolean;
  seed: number;
}

export interface SmallPlayerSetup {
  world: World;
  policy: SmallPolicy;
  critic?: Critic;
  rng: Rng;
  /** Record each decision's labels and probabilities. */
  explain: boolean;
  fork?: Fork;
}

export class SmallPlayer implements Player {
  private agent!: Agent<unknown, unknown>;
  private note: readonly Claim[] = [];
  private tasksLeft = 0;
  private turnsPlayed = 0;
  private weight = 0;
  private decisions: Decision[] | undefined;

  constructor(private readonly setup: SmallPlayerSetup) {}

  begin(first: unknown, note: Note, tasksLeft: number): void {
    this.note = typeof note === 'string' ? [] : note;
    this.tasksLeft = tasksLeft;
    this.agent = this.setup.world.createAgent(first, this.note, this.setup.rng);
  }

  act(context: TurnContext): Move<unknown> {
    const value = this.setup.critic?.valueTurn(this.state(context));
    return this.move(() => this.agent.act(this.choose, context), value);
  }

  observe(observation: unknown): void {
    this.agent.observe(observation);
  }

  writeNote({ stop }: Episode): Move<Note> {
    const value = this.setup.critic?.valueTurn(this.state());
    return this.move(() => writeNote(this.note, this.agent.review?.(stop) ?? [], this.choose), value);
  }

  value(context: TurnContext): number | undefined {
    return this.setup.critic?.value(this.state(context));
  }

  potentials(task: unknown): Potentials | undefined {
    return this.setup.world.potentials?.(task, this.agent);
  }

  private readonly choose: Choose = (menu) => {
    this.weight++;
    return this.setup.policy.choose(menu, this.setup.rng, this.decisions);
  };

  private move<Action>(decide: () => Action, value: number | undefined): Move<Action> {
    const { fork, rng, explain } = this.setup;
    const forksHere = fork?.turn === this.turnsPlayed;
    this.turnsPlayed++;
    this.weight = 0;
    this.decisions = explain ? [] : undefined;
    if (forksHere && !fork.keepAction) rng.reseed(fork.seed);
    const action = decide();
    if (forksHere && fork.keepAction) rng.reseed(fork.seed);
    return { action, weight: this.weight, decisions: this.decisions, value };
  }

  /** Without a context, the state in which it writes its note. */
  private state(context?: TurnContext): State {
    return {
      ...this.agent.situation(),
      elapsed: context ? context.turn / context.stepLimit : 0,
      mustAnswer: context?.mustAnswer ? 1 : 0,
      tasksLeft: this.tasksLeft / 4,
      writingNote: context ? 0 : 1,
    };
  }
}
