/** A rollout is its seed and its recorded actions. Playing those again restores the world, the belief and the note. */
import { InputError } from '../core/errors';
import { contrast } from '../core/format';
import { turnOutcome, type Rollout, type Turn } from '../core/rollout';
import type { Recorded } from '../policies/player';

/** Where a replay stops following its record, and draws fresh randomness. */
export interface Fork {
  /** Counted over the whole rollout, update turns included. */
  turn: number;
  /** Keep that turn's action, to measure Q, or draw it again, to measure V. */
  keepAction: boolean;
  /** Of an action that is drawn again, keep this many of the first tokens. */
  keepTokens?: number;
  seed: number;
}

/** Without a fork, it finishes an interrupted rollout: play goes on wherever the record ends or no longer holds. */
export interface Replay {
  /** It must have been played with text. */
  record: Rollout;
  fork?: Fork;
  /** What this same fork had played before it was interrupted. */
  then?: Turn[];
}

/** The environment did not do what it did when the rollout was recorded. */
export class ReplayError extends InputError {
  override name = 'ReplayError';
}

/** Hands out a record turn by turn, and holds what happens against it. */
export class Replayer {
  private turns: Turn[];
  private played = 0;

  constructor(private readonly replay: Replay) {
    const { record, fork, then = [] } = replay;
    this.turns = record.episodes.flatMap(({ turns }) => turns);
    if (!fork) return;
    const isRedrawn = !fork.keepAction && then.length > 0;
    this.turns = [...this.turns.slice(0, isRedrawn ? fork.turn : fork.turn + 1), ...then];
  }

  /** Whether recorded turns are still to come. */
  get isBehind(): boolean {
    return this.played < this.turns.length;
  }

  checkRules(episode: number, rules: string): void {
    if (this.isBehind) this.check('the opening text', this.replay.record.episodes[episode]?.rules, rules);
  }

  /** What the player is to repeat of the coming turn. `observation` is absent when it writes a note. */
  next(observation?: string): Recorded | undefined {
    if (this.isBehind && observation !== undefined)
      this.check('the observation', this.turns[this.played].observation, observation);
    if (!this.isBehind) return undefined;
    const { fork, then } = this.replay;
    const turn = this.turns[this.played];
    if (fork?.turn !== this.played || fork.keepAction || then?.length) return { turn };
    return fork.keepTokens ? { turn, tokens: fork.keepTokens } : undefined;
  }

  /** The seed of fresh randomness, if it is due before the coming move or after it. */
  seedDue(moved: boolean): number | undefined {
    const { fork } = this.replay;
    return fork?.turn === this.played && fork.keepAction === moved ? fork.seed : undefined;
  }

  /** From the fork's own turn on, luck is drawn afresh, so its reward may differ. */
  advance(reward?: number): void {
    const { fork } = this.replay;
    if (fork && this.played < fork.turn && reward !== undefined)
      this.check('the reward', turnOutcome(this.turns[this.played]), reward);
    this.played++;
  }

  checkEnd(): void {
    if (this.isBehind) this.check('the game', 'still going', 'over');
  }

  private check(what: string, recorded: unknown, replayed: unknown): void {
    if (recorded === replayed) return;
    if (this.replay.fork)
      throw new ReplayError(
        `This rollout does not replay as it was recorded, so it cannot be forked. On turn ${this.played + 1}, ${what} was ${contrast(recorded, replayed)}.`,
      );
    this.turns = [];
  }
}
