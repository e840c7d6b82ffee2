/**
 * Plays one rollout, for any player in any environment: solve, update the note, solve, and so on.
 * It awaits only what really is a promise, so a synchronous environment and player never wait.
 */
import { reasonToCut, type RuleContext } from '../algorithms/truncation/rule';
import { deriveSeed, type Rng } from '../core/rng';
import { ServiceError } from '../core/errors';
import { noteText, type Episode, type Note, type Rollout, type StopReason, type Turn } from '../core/rollout';
import type { Game, World } from '../envs/contract';
import type { Player } from '../policies/player';
import { Replayer, type Replay } from './replay';

const MALFORMED_NOTE_REWARD = -0.1;

export interface RolloutPlan {
  world: World;
  tasks: unknown[];
  /** The player's, the environment's and the truncation rule's. */
  rng: Rng;
  /** Absent in evaluation, which is never cut. */
  truncation?: RuleContext;
  carryNote: boolean;
  /** Build text, boards and potentials. Training does without them. */
  withText: boolean;
  withStates: boolean;
  /** Give each turn its observation and action as text, even without the rest. */
  withActions?: boolean;
  /** Have the player say how likely each token was, and what else it could have been. */
  withTokens?: boolean;
  replay?: Replay;
  /** Notes to use instead of the agent's own, by position. */
  noteEdits?: Record<number, Note>;
  /** Called with the rollout so far as each task opens and after each turn that is not a replay's. */
  onTurn?(rollout: Rollout): void;
}

/** A rollout under way. */
interface Play {
  plan: RolloutPlan;
  player: Player;
  replayer?: Replayer;
  report(): void;
}

/** Call before a move and after it. */
function forkIfDue({ plan, replayer }: Play, moved: boolean): void {
  const seed = replayer?.seedDue(moved);
  if (seed !== undefined) plan.rng.reseed(seed);
}

/** An observation can be long, so two 32-bit hashes of it stand in for it. */
function stateOf(game: Game<unknown, unknown>): string {
  const own = game.state?.();
  if (own !== undefined) return own;
  const seen = JSON.stringify(game.observe());
  return [0, 1].map((seed) => deriveSeed(seed, seen).toString(36)).join('-');
}

async function solve(episode: Episode, game: Game<unknown, unknown>, play: Play): Promise<void> {
  const { plan, player, replayer, report } = play;
  const { world, tasks, truncation, withText } = plan;
  const { stepLimit, text } = world;
  const task = tasks[episode.position];
  let observation = game.observe();
  const readsText = withText || plan.withActions || player.readsText;
  const opening = player.begin(observation, episode.note!, tasks.length - 1 - episode.position);
  if (replayer?.isBehind) replayer.checkRules(2 * episode.position, opening ?? text.rules(observation));
  if (withText) {
    episode.rules = opening ?? text.rules(observation);
    episode.board = game.board();
    episode.potentials = player.potentials?.(task);
    report();
  }

  for (let index = 0; index < stepLimit; index++) {
    const context = {
      turn: index,
      stepLimit,
      mustAnswer: index === stepLimit - 1 || episode.cut !== undefined,
    };
    const prompt = readsText || replayer?.isBehind ? text.observation(observation, context) : '';
    const state = plan.withStates ? stateOf(game) : undefined;
    const recorded = replayer?.next(prompt);
    forkIfDue(play, false);
    const moving = player.act(context, prompt, observation, recorded);
    const move = moving instanceof Promise ? await moving : moving;
    forkIfDue(play, true);
    const stepping = game.step(move.action, recorded?.tokens ? undefined : recorded?.turn.signals);
    const step = stepping instanceof Promise ? await stepping : stepping;
    replayer?.advance(step.reward);

    const needsText = withText || plan.withActions || truncation?.rule.reads === 'actions';
    const turn: Turn = {
      observation: prompt,
      action: move.text ?? (needsText ? text.format(move.action, observation) : ''),
      reasoning: move.reasoning,
      reward: { outcome: step.reward },
      tokens: move.tokens,
      state,
      signals: step.signals,
      value: move.value,
      decisions: move.decisions,
      written: move.written,
    };
    if (step.parts) [turn.reward, turn.score] = [step.parts, step.reward];
    episode.turns.push(turn);
    observation = game.observe();

    const stop = step.signals?.untagged && truncation?.rule.strict ? 'malformed' : step.stop;
    const goesOn = !stop && !context.mustAnswer;
    if (goesOn) player.observe?.(observation);
    if (withText) {
      turn.board = game.board();
      if (goesOn) turn.potentials = player.potentials?.(task);
    }
    report();
    if (!goesOn) {
      episode.stop = stop ?? 'step-limit';
      break;
    }

    const reason = truncation && reasonToCut(episode.turns, truncation);
    if (!reason) continue;
    const { afterCut } = truncation.options;
    // A forced answer on the turn that was the last anyway would change nothing.
    if (afterCut === 'forced-answer' && index === stepLimit - 2) continue;
    episode.cut = { turn: index, reason };
    if (afterCut === 'bootstrap') {
      const next = { turn: index + 1, stepLimit, mustAnswer: index === stepLimit - 2 };
      episode.cut.value = await player.value?.(next, readsText ? text.observation(observation, next) : '');
    }
    if (afterCut !== 'forced-answer') break;
  }

  episode.solved = episode.stop === 'success';
  episode.metrics = game.metrics?.();
  if (readsText) episode.closing = text.closing(observation, episode.stop as StopReason);
}

async function updateNote(episode: Episode, solved: Episode, play: Play): Promise<void> {
  const { plan, player, replayer } = play;
  const { withText, withActions } = plan;
  forkIfDue(play, false);
  const writing = player.writeNote(solved, replayer?.next());
  const move = writing instanceof Promise ? await writing : writing;
  forkIfDue(play, true);
  replayer?.advance();
  const { action } = move;
  // A note that does not parse loses the old one too, as in the authors' code.
  episode.note = action ?? [];
  episode.stop = action === null ? 'malformed' : 'success';
  // The same keys in the same order as a solve turn, so that the engine keeps one shape for both.
  episode.turns.push({
    observation: move.prompt ?? (withText || withActions ? `${solved.closing} Rewrite your note.` : ''),
    action: move.text ?? (withText || withActions ? noteText(episode.note) : ''),
    reasoning: move.reasoning,
    reward: action === null ? { format: MALFORMED_NOTE_REWARD } : {},
    tokens: move.tokens,
    state: undefined,
    signals: undefined,
    value: move.value,
    decisions: move.decisions,
    written: move.written,
  });
}

export async function playRollout(plan: RolloutPlan, player: Player): Promise<Rollout> {
  const rollout: Rollout = { episodes: [] };
  const replayer = plan.replay && new Replayer(plan.replay);
  const report = (): void => (replayer?.isBehind ? undefined : plan.onTurn?.(rollout));
  const play = { plan, player, replayer, report };
  const open = (kind: Episode['kind'], position: number, note?: Note): Episode => {
    const episode: Episode = { kind, position, turns: [], stop: 'step-limit', note };
    rollout.episodes.push(episode);
    return episode;
  };

  try {
    let note: Note = [];
    for (let position = 0; position < plan.tasks.length; position++) {
      const task = open('solve', position, plan.noteEdits?.[position] ?? note);
      const starting = plan.world.start(plan.tasks[position], plan.rng);
      const game = starting instanceof Promise ? await starting : starting;
      try {
        await solve(task, game, play);
      } finally {
        game.close?.();
      }
      if (position + 1 < plan.tasks.length) {
        const update = open('update', position + 1);
        await updateNote(update, task, play);
        if (plan.carryNote) note = update.note!;
        report();
      }
      // Only now, as the note writer needed to know how the task itself ended.
      if (task.cut) task.stop = 'truncated';
    }
    replayer?.checkEnd();
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    rollout.episodes[rollout.episodes.length - 1].stop = 'service-error';
    rollout.unscored = error.message;
  }
  return rollout;
}
