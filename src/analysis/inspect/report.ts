/** Everything that is said about a whole log under one scoring. The page and the command line share it. */
import { factsOf, totalsOf, type GroupFacts, type Totals } from '../diagnosis/facts';
import { diagnose, type Finding } from '../diagnosis/findings';
import type { Group, GroupCredit } from '../../core/rollout';
import { BUILT_IN, type Registry } from '../../training/registry';
import { creditGroups, indicesByStep } from './credit';
import { prepareGroup, type GroupEdits, type Scoring } from './scoring';

/** By group. */
export type Edits = Record<number, GroupEdits>;

export interface Report {
  groups: Group[];
  credits: GroupCredit[];
  facts: GroupFacts[];
  findings: Finding[];
  totals: Totals;
  /** In the order of the steps. Groups with no step are left out. */
  steps: (Totals & { step: number })[];
}

export async function report(
  recorded: Group[],
  scoring: Scoring,
  {
    edits = {},
    pause,
    registry = BUILT_IN,
  }: { edits?: Edits; pause?: () => Promise<void>; registry?: Registry } = {},
): Promise<Report> {
  const groups: Group[] = [];
  for (const [index, group] of recorded.entries()) {
    groups.push(prepareGroup(group, scoring, edits[index], registry));
    await pause?.();
  }
  return describe(groups, await creditGroups(groups, scoring.credit, pause, registry.estimators), pause);
}

/** The same, for groups that already have their credit. */
export async function describe(
  groups: Group[],
  credits: GroupCredit[],
  pause?: () => Promise<void>,
): Promise<Report> {
  const facts: GroupFacts[] = [];
  for (const [index, group] of groups.entries()) {
    facts.push(factsOf(group, credits[index]));
    await pause?.();
  }
  const steps = [...indicesByStep(groups)]
    .flatMap(([step, indices]) =>
      step === undefined ? [] : { step, ...totalsOf(indices.map((index) => facts[index])) },
    )
    .sort((a, b) => a.step - b.step);
  return { groups, credits, facts, findings: diagnose(facts), totals: totalsOf(facts), steps };
}
