/** Holds what was opened, and answers questions about it. The page and the command line share it. */
import { creditOptions } from '../../algorithms/advantages/options';
import type { Log } from '../read';
import { UNIQUE_PROMPTS } from '../read/formats/trlTables';
import { isRow } from '../read/values';
import { BUILT_IN } from '../../training/registry';
import type { Setup } from '../../rollouts/spec';
import { Peers, reinforced, type Behaviour } from '../diagnose/behaviours/reinforced';
import { mine, placedIn } from '../diagnose/behaviours/traits';
import { factsOf, totalsOf, type GroupFacts, type Totals } from '../diagnose/facts';
import { figure, percent, where, type Finding } from '../diagnose/finding';
import { diagnose } from '../diagnose/findings';
import { catalogueOf, type Named } from '../diagnose/measures';
import { byStep } from '../diagnose/stretch';
import { isWithin } from '../diagnose/suspects';
import { changeFindings, explainChanges, type Explained } from '../diagnose/timeline';
import { loggedFinding } from '../diagnose/mismatch/logged';
import { notFiniteFinding } from '../diagnose/mismatch/notFinite';
import { referenceIn } from '../diagnose/grading';
import { addReplies, type Replies } from '../diagnose/replies';
import { splitGroups } from '../diagnose/mismatch/splitGroups';
import { Matcher, type Finder, type Matches } from './matching';
import { heldIn, isMeasured, type Opened } from './open';
import { insightOfMeans, type MeansInsight } from './means';
import { scoreGroups, type Pause, type ScoredGroup } from './pass';
import { DEFAULT_SCORING, type Edits, type Side } from './scoring';

const NO_VALUES = "This export names GAE as its scoring, but holds no critic's values, so that is not used.";

export interface Contents extends Pick<Log, 'format' | 'warnings' | 'doubts' | 'fields' | 'columns'> {
  /** Of a log with only means by step. */
  means?: MeansInsight;
  /** Of a run of the lab. */
  setup?: Setup;
  /** How an export was scored. */
  exported?: Side;
  has: Record<'values' | 'states' | 'signals' | 'logged' | 'forks' | 'truth', boolean>;
}

/** What is being looked at, and under which scoring. */
export interface Question {
  side: Side;
  edits?: Edits;
  filter?: string;
  steps?: [number, number];
}

export interface Scope {
  all: GroupFacts[];
  catalogue: Named[];
  /** Undefined without a filter. */
  matches?: Matches;
  /** The groups with a match in the chosen steps. They are whole, as a rollout is judged against its peers. */
  groups: GroupFacts[];
  /** Only the rollouts that match, at every step. */
  matching: GroupFacts[];
}

export interface Summary {
  totals: Totals;
  /** In order. Groups with no step are left out. */
  steps: (Totals & { step: number })[];
}

export interface Insight {
  findings: Finding[];
  changes: Explained[];
  behaviours: Behaviour[];
  /** How many groups the behaviours were mined from, and among how many. */
  sampled: [number, number];
}

const BEHAVIOUR_BYTES = 24e6;

/** Something that the agent itself does, is rewarded for, and does far more than it did. */
function spreading(behaviours: Behaviour[]): Finding | undefined {
  const found = behaviours
    .slice(0, 5)
    .find(
      ({ advantage, trend, filter }) =>
        !filter.startsWith('reply:') &&
        advantage > 0 &&
        trend &&
        trend[1] > 2 * trend[0] &&
        trend[1] - trend[0] > 0.05,
    );
  if (!found) return undefined;
  const { behaviour, trend, advantage, rollouts, filter } = found;
  return {
    kind: 'reinforced',
    severity: 'note',
    title: `Being reinforced: ${behaviour}`,
    detail: `It grows from ${percent(trend![0])} to ${percent(trend![1])} of rollouts, and those that show it get a mean advantage of +${figure(advantage)} within their groups. That is association, not cause.`,
    action: `Read a few rollouts in which the agent ${behaviour}: is that what the reward was meant to teach?`,
    rollouts,
    filter,
  };
}

/** Where TRL kept one row of each group, lone rollouts and advantages that do not fit them are no faults of the run. */
function withoutPeers(findings: Finding[], groups: GroupFacts[]): Finding[] {
  return findings
    .filter(({ kind }) => kind !== 'logged' && kind !== 'singletons')
    .concat({
      kind: 'unique-prompts',
      severity: 'note',
      title: 'The table has one row of each group, so no baseline can be checked',
      detail: UNIQUE_PROMPTS,
      action: "Open the run's completions folder, or set log_unique_prompts=False.",
      rollouts: where(groups, () => true),
    });
}

export class Inspector {
  readonly matcher: Matcher;
  private scored?: { key: string; facts: GroupFacts[] };
  private catalogue?: Named[];

  constructor(
    readonly log: Opened,
    readonly registry = BUILT_IN,
    find?: Finder,
  ) {
    this.matcher = new Matcher(log, find);
  }

  contents(): Contents {
    const { groups, run, format, warnings, doubts, means, fields, columns, first } = this.log;
    const held = heldIn(groups);
    const scoring = first?.scoring;
    const named = isRow(scoring) ? creditOptions.safeParse(scoring).data : undefined;
    const credit = named?.estimator === 'gae' && !held.values ? undefined : named;
    if (credit !== named && !warnings.includes(NO_VALUES)) warnings.push(NO_VALUES);
    return {
      ...{ format, warnings, doubts, fields, columns },
      means: means && insightOfMeans(means),
      setup: run && { config: run.config, dataset: run.dataset },
      exported: scoring === 'logged' ? scoring : credit && { ...DEFAULT_SCORING, credit },
      has: {
        ...held,
        forks: isMeasured(groups, 'forked'),
        truth: isMeasured(groups, 'q'),
        logged: run !== undefined || held.logged,
      },
    };
  }

  /** Scores the whole log, unless it just was. `onScored` sees the credit, which is not kept. */
  async facts(
    { side, edits }: Question,
    pause?: Pause,
    onScored?: (scored: ScoredGroup) => void,
  ): Promise<GroupFacts[]> {
    const key = JSON.stringify([side, side === 'logged' ? {} : (edits ?? {})]);
    if (this.scored?.key === key) return this.scored.facts;
    const { log } = this;
    const facts: GroupFacts[] = new Array(log.groups.length);
    for await (const chunk of scoreGroups(
      log,
      [...log.groups.keys()],
      { side, edits, pause },
      this.registry,
    )) {
      for (const scored of chunk) {
        facts[scored.index] = factsOf(scored.group, scored.credit, log.groups[scored.index], scored.index);
        onScored?.(scored);
      }
    }
    this.scored = { key, facts };
    return facts;
  }

  async scope(question: Question, pause?: Pause): Promise<Scope> {
    const { filter = '', steps } = question;
    const all = await this.facts(question, pause);
    const catalogue = (this.catalogue ??= catalogueOf(all, this.log.columns));
    const matches = filter.trim() ? await this.matcher.matches(filter, all, catalogue, pause) : undefined;
    const matched = matches ? all.filter(({ index }) => matches.has(index)) : all;
    return {
      all,
      catalogue,
      matches,
      groups: steps ? matched.filter(({ step }) => isWithin(step, steps)) : matched,
      matching: matches
        ? matched.map((group) => ({
            ...group,
            rollouts: matches.get(group.index)!.map((place) => group.rollouts[place]),
          }))
        : all,
    };
  }

  summary({ matching }: Scope, { steps }: Question): Summary {
    return {
      totals: totalsOf(steps ? matching.filter(({ step }) => isWithin(step, steps)) : matching),
      steps: byStep(matching).map((own) => ({ step: own[0].step!, ...totalsOf(own) })),
    };
  }

  /** What a filter finds, as a behaviour: over the whole log's chosen steps, with a plain 95% interval. */
  searched({ all, matches }: Scope, { filter, steps }: Question): Behaviour | undefined {
    if (!matches) return undefined;
    const groups = steps ? all.filter(({ step }) => isWithin(step, steps)) : all;
    const rollouts = placedIn(groups);
    const found = new Set(
      [...matches].flatMap(([index, places]) => places.map((at) => all[index].rollouts[at])),
    );
    const members = [...rollouts.keys()].filter((own) => found.has(rollouts[own].facts));
    return new Peers(rollouts).describe(
      { behaviour: `matches ${filter!.trim()}`, filter: filter!, members },
      1.96,
    );
  }

  /** The rollouts behind a finding. For a change, they are those of its first suspect, in the first `most` groups after it. */
  async evidence(
    { all, catalogue }: Scope,
    { kind, filter, rollouts }: Finding,
    most = 400,
  ): Promise<Finding['rollouts']> {
    if (kind !== 'change' || !filter) return rollouts;
    const groups = [...new Set(rollouts.map(([index]) => all[index]))].slice(0, most);
    const matches = await this.matcher.matches(filter, groups, catalogue);
    return matches.size > 0
      ? [...matches].flatMap(([index, places]) => places.map((place): [number, number] => [index, place]))
      : rollouts;
  }

  async insight(
    { all, groups, matching, catalogue }: Scope,
    { side, steps }: Question,
    pause?: Pause,
  ): Promise<Insight> {
    const { log, registry } = this;
    const [replies, reference]: [Replies, string?] = [new Map(), referenceIn(catalogue, groups)];
    // The lab's own runs have no sampler, template or grader to get wrong.
    const isForeign = !log.run && log.first?.source === undefined;
    const sample = await mine(log, groups, BEHAVIOUR_BYTES, {
      pause,
      onRead: (group, told) => addReplies(replies, group, told, reference),
    });
    const behaviours = reinforced(sample);
    const charted = steps ? matching.filter(({ step }) => isWithin(step, steps)) : matching;
    const changes = await explainChanges(log, charted, groups, catalogue, pause);
    // The lab's own runs keep one group of each batch, from which the batch's advantages cannot be made again.
    const isChecked = side !== 'logged' && log.first?.source === undefined;
    const found = [
      notFiniteFinding(groups, log.format === 'trl') ??
        (isChecked ? await loggedFinding({ log, catalogue, registry }, groups, all, pause) : undefined),
      await splitGroups(log, groups),
      ...changeFindings(changes, groups),
      spreading(behaviours),
    ].filter((finding) => finding !== undefined);
    const findings = diagnose(groups, all, { catalogue, replies, reference, found, isForeign });
    return {
      findings: log.warnings.includes(UNIQUE_PROMPTS) ? withoutPeers(findings, groups) : findings,
      changes,
      behaviours,
      sampled: [sample.groups, groups.length],
    };
  }
}
