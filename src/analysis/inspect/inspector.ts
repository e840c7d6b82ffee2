/** Holds what was opened, and answers the Inspect page with no more than it shows. */
import { totalsOf } from '../diagnosis/facts';
import type { Finding } from '../diagnosis/findings';
import { maximum, ratio } from '../../core/math';
import { turnsOf, type Group, type GroupCredit } from '../../core/rollout';
import type { Log } from '../../traces/logs';
import { writeRolloutLines } from '../../traces/logs/formats/own';
import { writeTurnsCsv } from '../../traces/turnsCsv';
import type { Setup } from '../../training/rollouts/spec';
import { BUILT_IN } from '../../training/registry';
import type { Sample } from '../../training/run';
import { creditGroups, indicesByStep, needsWholeStep, withStateKeys } from './credit';
import { holds, isMeasured, type Opened } from './open';
import { describe, report, type Edits, type Report } from './report';
import { prepareGroup, type Scoring } from './scoring';

/** Re-scored here, or with the advantages that the log or the run recorded. */
export type Side = Scoring | 'logged';

export interface Contents extends Omit<Log, 'groups'> {
  /** Of a run of the lab. */
  setup?: Setup;
  has: {
    values: boolean;
    states: boolean;
    signals: boolean;
    logged: boolean;
    forks: boolean;
    truth: boolean;
  };
}

export interface GroupRow {
  index: number;
  id: string;
  step?: number;
  size: number;
  flat: boolean;
  reward: number | null;
  /** The highest reward less the lowest. */
  spread: number;
  length: number;
  /** The mean advantage of each of its first rollouts. */
  strip: number[];
}

export interface Overview extends Pick<Report, 'totals' | 'steps'> {
  rows: GroupRow[];
  /** `rollouts` is flat, to cross cheaply: a group index, a rollout index, and so on. */
  findings: (Omit<Finding, 'rollouts'> & { rollouts: Int32Array })[];
}

export interface Scored {
  group: Group;
  credit: GroupCredit;
  origin?: Sample['origin'];
}

const STRIP_LENGTH = 8;

export class Inspector {
  private readonly steps: ReturnType<typeof indicesByStep>;

  constructor(
    private readonly opened: Opened,
    private readonly registry = BUILT_IN,
  ) {
    this.steps = indicesByStep(opened.groups);
  }

  contents(): Contents {
    const { groups, run, ...log } = this.opened;
    return {
      ...log,
      setup: run && { config: run.config, dataset: run.dataset },
      has: {
        values: holds(groups, 'value'),
        states: holds(groups, 'state'),
        forks: isMeasured(groups, 'forked'),
        truth: isMeasured(groups, 'q'),
        signals: holds(groups, 'signals'),
        logged: run !== undefined || holds(groups, 'loggedAdvantage'),
      },
    };
  }

  async overview(side: Side, edits: Edits, pause?: () => Promise<void>): Promise<Overview> {
    const { groups, facts, findings, totals, steps } = await this.report(side, edits, pause);
    const rows = facts.map((group, index): GroupRow => {
      const { rollouts, flat, step } = group;
      const { reward, length } = totalsOf([group]);
      const rewards = rollouts.flatMap((rollout) => rollout.reward ?? []);
      const spread = reward === null ? 0 : maximum(rewards) + maximum(rewards.map((one) => -one));
      const strip = rollouts.slice(0, STRIP_LENGTH).map((rollout) => ratio(rollout.push, rollout.length));
      return {
        index,
        id: groups[index].id,
        step,
        size: rollouts.length,
        flat,
        reward,
        spread,
        length,
        strip,
      };
    });
    const flattened = findings.map((finding) => ({
      ...finding,
      rollouts: Int32Array.from(finding.rollouts.flat()),
    }));
    return { rows, findings: flattened, totals, steps };
  }

  async score(index: number, side: Side, edits: Edits): Promise<Scored> {
    const { groups, run } = this.opened;
    const origin = run?.samples[index].origin;
    if (side === 'logged') return { group: groups[index], credit: this.loggedCredit(index), origin };
    const batch = needsWholeStep(side.credit, this.registry.estimators)
      ? this.steps.get(groups[index].step)!
      : [index];
    const prepared = batch.map((member) => prepareGroup(groups[member], side, edits[member], this.registry));
    const credits = await creditGroups(prepared, side.credit, undefined, this.registry.estimators);
    const place = batch.indexOf(index);
    const { needs } = this.registry.estimators[side.credit.estimator];
    return {
      group: needs.includes('states') ? withStateKeys(prepared[place]) : prepared[place],
      credit: credits[place],
      origin,
    };
  }

  /** The groups whose name or transcripts hold the text, in any case. */
  search(text: string): number[] {
    const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
    const matches = ({ id, rollouts }: Group): boolean =>
      pattern.test(id) ||
      rollouts.some((rollout) =>
        turnsOf(rollout).some((turn) => pattern.test(turn.action) || pattern.test(turn.observation)),
      );
    return this.opened.groups.flatMap((group, index) => (matches(group) ? index : []));
  }

  /** The rollouts as they were recorded. A run's advantages go with them, as a trainer's would. */
  exportLines(): string[] {
    const { groups, run } = this.opened;
    return groups.flatMap((group, index) => {
      if (!run) return writeRolloutLines(group);
      const [copy, { credit }] = [structuredClone(group), run.samples[index]];
      copy.rollouts.forEach((rollout, r) =>
        turnsOf(rollout).forEach((turn, t) => (turn.loggedAdvantage = credit[r][t].advantage)),
      );
      return writeRolloutLines(copy);
    });
  }

  async exportCsv(side: Side, edits: Edits): Promise<string[]> {
    const { groups, credits } = await this.report(side, edits);
    return writeTurnsCsv(groups, credits);
  }

  private report(side: Side, edits: Edits, pause?: () => Promise<void>): Promise<Report> {
    const { groups } = this.opened;
    if (side !== 'logged') return report(groups, side, { edits, pause, registry: this.registry });
    return describe(
      groups,
      groups.map((_, index) => this.loggedCredit(index)),
      pause,
    );
  }

  /** A foreign log gives the advantage alone, without its working. */
  private loggedCredit(index: number): GroupCredit {
    const { groups, run } = this.opened;
    if (run) return run.samples[index].credit;
    return groups[index].rollouts.map((rollout) =>
      turnsOf(rollout).map(({ masked, loggedAdvantage = 0 }) => {
        const advantage = masked ? 0 : loggedAdvantage;
        return { advantage, terms: {} };
      }),
    );
  }
}
