import type { Claim, Decision, Episode, Note, StopReason } from '../../core/rollout';
import type { Agent, AgentWorld } from '../../envs/agent';
import type { TurnContext } from '../../envs/contract';
import type { Choose } from '../../envs/features';
import { writeNote } from '../../envs/notes/writer';
import type { Potentials } from '../../envs/potentials';
import type { PendingRollout, Valuer } from '../contract';
import type { Move, Player, Recorded } from '../player';
import type { Sampler } from './sampler';
import { STATE_FEATURES } from './state';

const { at } = STATE_FEATURES;

/** What the players of one actor share. */
export interface Shared {
  sampler: Sampler;
  critic?: Valuer;
  /** The critic's row for each turn played. */
  turnRows: number[];
  state: Float32Array;
}

export class SmallPlayer implements Player {
  private agent!: Agent<unknown, unknown>;
  private note: readonly Claim[] = [];
  private tasksLeft = 0;
  private count = 0;
  private decisions: Decision[] | undefined;
  private repeats: Decision[] | undefined;

  constructor(
    private readonly rollout: PendingRollout,
    private readonly shared: Shared,
  ) {}

  begin(first: unknown, note: Note, tasksLeft: number): void {
    this.note = typeof note === 'string' ? [] : note;
    this.tasksLeft = tasksLeft;
    this.agent = (this.rollout.world as AgentWorld).createAgent(first, this.note, this.rollout.rng);
  }

  act(context: TurnContext, _prompt: string, _observation: unknown, recorded?: Recorded): Move<unknown> {
    return this.move(() => this.agent.act(this.choose, context), recorded, context);
  }

  observe(observation: unknown): void {
    this.agent.observe(observation);
  }

  writeNote({ stop }: Episode, recorded?: Recorded): Move<Note> {
    return this.move(
      () => writeNote(this.note, this.agent.review?.(stop as StopReason) ?? [], this.choose),
      recorded,
    );
  }

  value(context: TurnContext): number | undefined {
    return this.shared.critic?.assess(this.state(context)).value;
  }

  potentials(task: unknown): Potentials | undefined {
    return (this.rollout.world as AgentWorld).potentials?.(task, this.agent);
  }

  private readonly choose: Choose = (menu) => {
    const repeated = this.repeats?.[this.count];
    this.count++;
    if (!repeated) return this.shared.sampler.choose(menu, this.rollout.rng, this.decisions);
    this.rollout.rng.next();
    this.decisions?.push(repeated);
    return menu.candidates[repeated.choice];
  };

  private move<Action>(decide: () => Action, recorded?: Recorded, context?: TurnContext): Move<Action> {
    this.repeats = recorded?.turn.decisions;
    const assessed = this.shared.critic?.assess(this.state(context));
    if (assessed) this.shared.turnRows.push(assessed.row);
    this.count = 0;
    this.decisions = this.rollout.explain ? [] : undefined;
    const action = decide();
    return { action, tokens: this.count, decisions: this.decisions, value: assessed?.value };
  }

  /** Without a context, the state in which it writes its note. */
  private state(context?: TurnContext): Float32Array {
    const { state } = this.shared;
    const { confidence, nearness } = this.agent.situation();
    state[at.confidence] = confidence;
    state[at.nearness] = nearness;
    state[at.elapsed] = context ? context.turn / context.stepLimit : 0;
    state[at.mustAnswer] = context?.mustAnswer ? 1 : 0;
    state[at.tasksLeft] = this.tasksLeft / 4;
    state[at.writingNote] = context ? 0 : 1;
    return state;
  }
}
