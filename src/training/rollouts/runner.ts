/** Plays one rollout: solve, update the note, solve, and so on. It awaits only what really is a promise. */
import { reasonToCut, type RuleContext } from '../../algorithms/truncation/rules';
import { ServiceError } from '../../core/errors';
import { noteText, type Episode, type Note, type Rollout, type Turn } from '../../core/rollout';
import type { World } from '../../envs/contract';
import type { Player } from '../../policies/player';

const MALFORMED_NOTE_REWARD = -0.1;

export interface RolloutPlan {
  world: World;
  tasks: unknown[];
  player: Player;
  /** Absent in evaluation, which is never cut. */
  truncation?: RuleContext;
  carryNote: boolean;
  /** Build text, boards and potentials. Training does without them. */
  withText: boolean;
  /** Notes to use instead of the agent's own, by position. */
  noteEdits?: Record<number, Note>;
  /** Called with the rollout so far as each task opens and after each turn. */
  onTurn?(rollout: Rollout): void;
}

async function solve(episode: Episode, plan: RolloutPlan, report: () => void): Promise<void> {
  const { world, tasks, player, truncation, withText } = plan;
  const { stepLimit, text } = world;
  const task = tasks[episode.position];
  const game = world.start(task);
  let observation = game.observe();
  player.begin(observation, episode.note!, tasks.length - 1 - episode.position);
  if (withText) {
    episode.rules = text.rules(observation);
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
    const prompt = withText ? text.observation(observation, context) : '';
    const moving = player.act(context, prompt, observation);
    const move = moving instanceof Promise ? await moving : moving;
    const stepping = game.step(move.action);
    const step = stepping instanceof Promise ? await stepping : stepping;

    const needsText = withText || truncation?.options.rule === 'redundancy';
    const turn: Turn = {
      observation: prompt,
      action: move.text ?? (needsText ? text.format(move.action, observation) : ''),
      reasoning: move.reasoning,
      reward: { outcome: step.reward },
      weight: move.weight,
      signals: step.signals,
      value: move.value,
      decisions: move.decisions,
    };
    episode.turns.push(turn);
    observation = game.observe();

    // Under T3's own rule, a reply with no action ends the episode instead of being asked again.
    const stop = step.signals?.untagged && truncation?.options.rule === 't3' ? 'malformed' : step.stop;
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
      episode.cut.value = player.value?.({ turn: index + 1, stepLimit, mustAnswer: index === stepLimit - 2 });
    }
    if (afterCut !== 'forced-answer') break;
  }

  episode.solved = episode.stop === 'success';
  episode.metrics = game.metrics?.();
  if (withText) episode.closing = text.closing(observation, episode.stop);
}

async function updateNote(
  episode: Episode,
  solved: Episode,
  { player, withText }: RolloutPlan,
): Promise<void> {
  const writing = player.writeNote(solved);
  const move = writing instanceof Promise ? await writing : writing;
  const { action } = move;
  // A note that does not parse loses the old one too, as in the authors' code.
  episode.note = action ?? [];
  episode.stop = action === null ? 'malformed' : 'success';
  // The same keys in the same order as a solve turn, so that the engine keeps one shape for both.
  episode.turns.push({
    observation: withText ? `${solved.closing} Rewrite your note.` : '',
    action: move.text ?? (withText ? noteText(episode.note) : ''),
    reasoning: move.reasoning,
    reward: action === null ? { format: MALFORMED_NOTE_REWARD } : {},
    weight: move.weight,
    signals: undefined,
    value: move.value,
    decisions: move.decisions,
  });
}

export async function playRollout(plan: RolloutPlan): Promise<Rollout> {
  const rollout: Rollout = { episodes: [] };
  const report = (): void => plan.onTurn?.(rollout);
  const open = (kind: Episode['kind'], position: number, note?: Note): Episode => {
    const episode: Episode = { kind, position, turns: [], stop: 'step-limit', note };
    rollout.episodes.push(episode);
    return episode;
  };

  try {
    let note: Note = [];
    for (let position = 0; position < plan.tasks.length; position++) {
      const task = open('solve', position, plan.noteEdits?.[position] ?? note);
      await solve(task, plan, report);
      if (position + 1 < plan.tasks.length) {
        const update = open('update', position + 1);
        await updateNote(update, task, plan);
        if (plan.carryNote) note = update.note!;
        report();
      }
      // Only now, as the note writer needed to know how the task itself ended.
      if (task.cut) task.stop = 'truncated';
    }
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    rollout.episodes[rollout.episodes.length - 1].stop = 'service-error';
    rollout.unscored = error.message;
  }
  return rollout;
}
