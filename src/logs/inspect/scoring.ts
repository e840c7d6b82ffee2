/** How recorded rollouts are scored again, and the user's what-if edits to them. No tfjs here. */
import { creditOptions, type CreditOptions } from '../../algorithms/advantages/options';
import type { TruncationOptions } from '../../algorithms/truncation/options';
import { truncationOptions } from '../../algorithms/truncation/registry';
import { reasonToCut, type RuleContext } from '../../algorithms/truncation/rule';
import { InputError } from '../../core/errors';
import { deriveSeed, Rng } from '../../core/rng';
import {
  turnReward,
  type Episode,
  type Group,
  type Reward,
  type Rollout,
  type Turn,
} from '../../core/rollout';
import { withChanges, withUsual, type Changes } from '../../training/config/edit';
import { configSchemaOf, defaultConfig } from '../../training/config/schema';
import { BUILT_IN } from '../../training/registry';

export interface Scoring {
  credit: CreditOptions;
  truncation: TruncationOptions;
  /** A recording cannot give a forced answer, so what a cut removes is lost, or moved to the last turn kept. */
  keepReward: boolean;
}

export const DEFAULT_SCORING: Scoring = {
  credit: creditOptions.parse({}),
  truncation: truncationOptions.parse({}),
  keepReward: false,
};

/** From settings by path, as `--set` gives them. */
export function scoringOf(changes: Changes, registry = BUILT_IN): Scoring {
  const draft = withChanges(defaultConfig({}, registry), withUsual(changes, registry), registry);
  const foreign = Object.keys(changes).find((path) => !/^(credit|truncation)\./.test(path));
  if (foreign)
    throw new InputError(`${foreign} has no effect on recorded rollouts. Set credit.* or truncation.*.`);
  const { data, error } = configSchemaOf(registry).safeParse(draft);
  if (error) throw new InputError(`${error.issues[0].path.join('.')} ${error.issues[0].message}.`);
  if ((changes['truncation.afterCut'] ?? 'zero-reward') !== 'zero-reward')
    throw new InputError('truncation.afterCut must be zero-reward, as a recording cannot be played on.');
  return { credit: data.credit, truncation: data.truncation, keepReward: false };
}

/** Changes to one rollout. Turns are counted over the whole rollout, and cuts within their episode. */
export interface RolloutEdits {
  /** The turn's new total reward. */
  rewards?: Record<number, number>;
  /** By episode: the last turn to keep. The episode's own last turn means no cut, whatever a rule says. */
  cuts?: Record<number, number>;
}

/** By rollout. */
export type GroupEdits = Record<number, RolloutEdits>;

/** By the group's key. */
export type Edits = Record<string, GroupEdits>;

/** Re-scored here, or with the advantages that the log or the run recorded. */
export type Side = Scoring | 'logged';

function withReward(turn: Turn, total: number | undefined): Turn {
  if (total === undefined) return turn;
  // The shaping parts stay, so that the task's own score is what changes.
  const outcome = total - (turnReward(turn) - (turn.reward.outcome ?? 0));
  const score = turn.score === undefined ? {} : { score: turn.score + total - turnReward(turn) };
  return { ...turn, ...score, reward: { ...turn.reward, outcome } };
}

export function cutByRule({ kind, turns }: Episode, context: RuleContext): Episode['cut'] {
  if (kind !== 'solve' || context.options.rule === 'none') return undefined;
  const soFar: Turn[] = [];
  for (let turn = 0; turn < turns.length - 1; turn++) {
    soFar.push(turns[turn]);
    const reason = !turns[turn].masked && reasonToCut(soFar, context);
    if (reason) return { turn, reason };
  }
  return undefined;
}

/** The turns after a cut are masked instead of removed, so that two scorings line up cell by cell. */
function withCut(episode: Episode, cut: Episode['cut'], keepReward: boolean): Episode {
  if (!cut || cut.turn >= episode.turns.length - 1) return episode;
  const reward: Reward = { ...episode.turns[cut.turn].reward };
  for (const later of keepReward ? episode.turns.slice(cut.turn + 1) : []) {
    for (const [part, amount] of Object.entries(later.reward)) reward[part] = (reward[part] ?? 0) + amount;
  }
  const turns = episode.turns.map((turn, index) =>
    index < cut.turn
      ? turn
      : index === cut.turn
        ? { ...turn, reward }
        : { ...turn, reward: {}, masked: true },
  );
  return {
    ...episode,
    turns,
    cut,
    stop: 'truncated',
    solved: keepReward && episode.solved,
    repeats: undefined,
  };
}

function editRollout(
  rollout: Rollout,
  edits: RolloutEdits,
  context: RuleContext,
  keepReward: boolean,
): Rollout {
  const { rewards = {}, cuts = {} } = edits;
  let counted = 0;
  const episodes = rollout.episodes.map((episode, index) => {
    const first = counted;
    counted += episode.turns.length;
    // The rule runs either way, so that one edit does not shift the random cuts of other episodes.
    const ruled = cutByRule(episode, context);
    const cut = index in cuts ? { turn: cuts[index], reason: 'you cut it here' } : ruled;
    const kept = withCut(episode, cut, keepReward);
    return { ...kept, turns: kept.turns.map((turn, at) => withReward(turn, rewards[first + at])) };
  });
  // Giving an unscored rollout a reward scores it.
  return { ...rollout, episodes, unscored: Object.keys(rewards).length > 0 ? undefined : rollout.unscored };
}

/** The group as the scoring's rule and the user's edits leave it. The group itself is not changed. */
export function prepareGroup(
  group: Group,
  { truncation, keepReward }: Scoring,
  edits?: GroupEdits,
  registry = BUILT_IN,
): Group {
  if (truncation.rule === 'none' && !edits) return group;
  const context = {
    rule: registry.rules[truncation.rule],
    options: truncation,
    stall: registry.environments[group.environment ?? '']?.stall,
    rng: new Rng(deriveSeed(0, group.id)),
  };
  const rollouts = group.rollouts.map((rollout, index) =>
    editRollout(rollout, edits?.[index] ?? {}, context, keepReward),
  );
  return { ...group, rollouts };
}
