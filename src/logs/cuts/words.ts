/** A report on cuts in words, the same on the command line, in the page and in the HTML report. */
import { fixed, plural, whole } from '../../core/format';
import { ratio } from '../../core/math';
import { figure, outOf, percent } from '../diagnose/finding';
import type { CutReport, CutTotals, StallSignal, WeighedRule } from './weigh';

export const SIGNAL_TITLES: Record<StallSignal, string> = {
  log: 'T3',
  own: 'Your rule',
  redundancy: 'Redundancy',
};

export const knowsWins = ({ tasks, unscored }: CutTotals): boolean => unscored < tasks;
export const knowsTokens = ({ estimated }: CutTotals): boolean => estimated === 0;

const unitOf = ({ tasks, rollouts }: CutTotals): string => (tasks > rollouts ? 'task' : 'rollout');

export const cuttingRules = ({ rules }: CutReport): WeighedRule[] => rules.filter(({ cut }) => cut > 0);

/** The rule that loses the fewest wins, held against the shortest limit that loses no more. */
export function cutVerdict(report: CutReport): string {
  const { totals, limits } = report;
  const share = (saved: number): string => percent(ratio(saved, totals.turns));
  if (totals.tasks === 0) return 'No rollout with a turn of the agent is in view.';
  if (limits.length === 1) return `Every ${unitOf(totals)} has one turn, so there is nothing to cut.`;
  if (report.rules.length === 0) return 'This log has no stall signal and no actions to compare.';
  const [best] = cuttingRules(report).sort((a, b) => a.winsLost - b.winsLost || b.turnsSaved - a.turnsSaved);
  if (!best) return `No rule would have cut any of the ${whole(totals.tasks)} ${unitOf(totals)}s.`;
  const saves = `${SIGNAL_TITLES[best.signal]} with a window of ${best.window} saves ${share(best.turnsSaved)} of the turns`;
  if (totals.wins === 0) return `${saves}. No win is in view, so what that would cost cannot be told.`;
  const limit = limits.find(({ winsLost }) => winsLost <= best.winsLost)!;
  const loses = `loses ${outOf(best.winsLost, totals.wins, 'win')}${best.winsLost > 0 ? ', the fewest of any rule' : ''}`;
  const rival =
    limit.turnsSaved >= best.turnsSaved
      ? `A plain limit of ${plural(limit.turnLimit, 'turn')} does at least as well: it saves ${share(limit.turnsSaved)} and loses ${whole(limit.winsLost)}.`
      : limit.turnsSaved > 0
        ? `A turn limit that loses no more saves only ${share(limit.turnsSaved)}.`
        : 'Any shorter turn limit loses more.';
  return `${saves} and ${loses}. ${rival}`;
}

/** The rules that cut anything, as text under their headings. A column that the log cannot fill is left out. */
export function cutTable(report: CutReport): { head: string[]; rows: string[][] } {
  const { totals } = report;
  const withShare = (part: number, all: number): string => `${whole(part)} (${percent(ratio(part, all))})`;
  const columns: Record<string, false | ((rule: WeighedRule) => string)> = {
    Rule: ({ signal }) => SIGNAL_TITLES[signal],
    Window: ({ window }) => `${window}`,
    Cut: ({ cut }) => withShare(cut, totals.tasks),
    'Turns saved': ({ turnsSaved }) => withShare(turnsSaved, totals.turns),
    'Tokens saved': knowsTokens(totals) && (({ tokensSaved }) => withShare(tokensSaved, totals.tokens)),
    'Wins lost': knowsWins(totals) && (({ winsLost }) => whole(winsLost)),
    'Random cuts lose': knowsWins(totals) && (({ random }) => fixed(random.winsLost, 1)),
    'A limit loses':
      knowsWins(totals) &&
      (({ limit }) =>
        `${whole(limit.winsLost)} (${plural(limit.turnLimit, 'turn')}, saves ${percent(limit.turnsSaved / totals.turns)})`),
  };
  const shown = Object.entries(columns).flatMap(([title, cell]) => (cell ? { title, cell } : []));
  return {
    head: shown.map(({ title }) => title),
    rows: cuttingRules(report).map((rule) => shown.map(({ cell }) => cell(rule))),
  };
}

function winNote({ totals, win }: CutReport): string {
  const { wins, tasks, unscored, winRewards } = totals;
  if (!knowsWins(totals)) return 'No rollout has a reward, so wins lost cannot be counted.';
  const count = outOf(wins, tasks - unscored, unitOf(totals));
  if (win) return `A win is a rollout that matches ${win}: ${count}.`;
  const [low, high] = winRewards.map(figure);
  const doubt =
    wins > 0 && low !== high
      ? ` Their rewards run from ${low} to ${high}. If some of that is partial credit, say what a win is (--win).`
      : '';
  return `A win is a success by the log’s word, or else a reward above ${figure(totals.winBar)}: ${count}.${doubt}`;
}

/** How it was counted, and what this log cannot tell. */
export function cutNotes(report: CutReport): string[] {
  const { totals, rules, limits, counting, usesHindsight } = report;
  if (limits.length < 2) return [];
  const some = (count: number): string => outOf(count, totals.tasks, unitOf(totals));
  const has = (wanted: StallSignal): boolean => rules.some(({ signal }) => signal === wanted);
  const cuts = cuttingRules(report).length > 0;
  return [
    usesHindsight &&
      'Your stall rule flags a turn because of later ones. In training it could not see them, so its figures here are too good.',
    !has('log') &&
      !has('own') &&
      'This log has no stall signal, so T3 was not tried on one. Log signals.stalled, or write a stall rule (--stall).',
    !has('redundancy') && 'This log holds no actions in words, so redundancy was not tried.',
    winNote(report),
    knowsWins(totals) &&
      totals.unscored > 0 &&
      `No reward is known for ${some(totals.unscored)}. Cutting those counts as a saving, and never as a lost win.`,
    !knowsTokens(totals) &&
      `The log does not count each turn’s tokens in ${some(totals.estimated)}, so tokens saved are not given.`,
    totals.truncated > 0 &&
      `A rule had already cut ${some(totals.truncated)}. Only what it left can be saved here.`,
    totals.tasks > totals.rollouts &&
      'Each task of a sequence is cut and counted by itself. A log cannot tell how a cut would have changed the later ones.',
    cuts &&
      `${has('log') ? 'T3 reads the log’s own stall signal. ' : ''}A rule cuts after as many stalls ${counting === 'in-a-row' ? 'in a row' : 'in total'} as its window. Random cuts save as many turns on average, and the limit is the longest that saves at least as many.`,
    cuts &&
      'A log cannot tell the reward of a forced answer, so every win that is cut counts as lost, and that answer’s turn is not charged. Nor can it tell what training with cuts would teach.',
  ].filter((note) => note !== false);
}
