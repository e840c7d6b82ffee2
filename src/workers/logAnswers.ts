/** The answers to one question about an open log. Each is worked out once, in slices, and only while it is wanted. */
import type { TruncationOptions } from '../algorithms/truncation/options';
import { truncationOptions } from '../algorithms/truncation/registry';
import { weighCuts, type CutReport } from '../logs/cuts/weigh';
import type { Behaviour } from '../logs/diagnose/behaviours/reinforced';
import type { Finding } from '../logs/diagnose/finding';
import type { Named } from '../logs/diagnose/measures';
import { splitSeries } from '../logs/diagnose/splits';
import type { Insight, Inspector, Question, Scope, Summary } from '../logs/inspect/inspector';
import type { Pause } from '../logs/inspect/pass';
import { rowOf, type GroupRow } from '../logs/inspect/rows';
import { writeReport } from '../logs/report';
import { bucketed } from '../core/lists';

/** The rollouts stay here, and the page asks for them by `id`. */
export type Told<Found> = Omit<Found, 'rollouts'> & { id: string; count: number };

export interface Overview extends Summary {
  rows: GroupRow[];
  /** How many groups the whole log has. */
  groups: number;
  catalogue: Named[];
}

export interface ToldInsight extends Pick<Insight, 'changes' | 'sampled'> {
  findings: Told<Finding>[];
  behaviours: Told<Behaviour>[];
  /** What the filter finds. */
  searched?: Told<Behaviour>;
}

export interface Evidence {
  title: string;
  /** A filter whose hits are marked. */
  marks?: string;
  /** The log's fields that are part of the proof. */
  fields?: string[];
  /** The rollouts by their group's key, the most telling first. */
  rollouts: Map<string, number[]>;
}

export interface CutsAsked extends Pick<TruncationOptions, 'counting' | 'similarity'> {
  /** The code of a stall rule. */
  stall?: string;
  win?: string;
}

const SLICE_MS = 8;

function idOf(found: Finding | Behaviour): string {
  return 'kind' in found
    ? found.kind === 'change'
      ? `change ${found.title}`
      : found.kind
    : `does ${found.filter}`;
}

function told<Found extends Finding | Behaviour>(found: Found): Told<Found> {
  const { rollouts, ...rest } = found;
  return { ...rest, id: idOf(found), count: rollouts.length };
}

export class Answers {
  /** Work on it ends at the next pause once this is false. */
  isWanted = true;
  onProgress?: (share: number) => unknown;
  private resumed = performance.now();
  private scoped?: Promise<{ scope: Scope; summary: Summary }>;
  private mined?: Promise<Insight & { searched?: Behaviour }>;
  private weighed?: { key: string; report: Promise<CutReport> };

  constructor(
    readonly inspector: Inspector,
    readonly question: Question,
  ) {}

  /** It lets the group on screen be scored meanwhile. */
  private readonly pause: Pause = async (share) => {
    if (performance.now() - this.resumed < SLICE_MS) return;
    this.onProgress?.(share);
    await new Promise((resume) => setTimeout(resume));
    if (!this.isWanted) throw new Error('The question has changed.');
    this.resumed = performance.now();
  };

  private quick(): NonNullable<Answers['scoped']> {
    const { inspector, question } = this;
    return (this.scoped ??= inspector.scope(question, this.pause).then((scope) => ({
      scope,
      summary: inspector.summary(scope, question),
    })));
  }

  private deep(): NonNullable<Answers['mined']> {
    return (this.mined ??= this.quick().then(async ({ scope }) => ({
      ...(await this.inspector.insight(scope, this.question, this.pause)),
      searched: this.inspector.searched(scope, this.question),
    })));
  }

  async overview(): Promise<Overview> {
    const { scope, summary } = await this.quick();
    return {
      ...summary,
      rows: scope.groups.map((group) => rowOf(group, this.inspector.log.keys[group.index])),
      groups: scope.all.length,
      catalogue: scope.catalogue,
    };
  }

  async insight(): Promise<ToldInsight> {
    const { findings, behaviours, searched, ...rest } = await this.deep();
    return {
      ...rest,
      findings: findings.map(told),
      behaviours: behaviours.map(told),
      searched: searched && told(searched),
    };
  }

  async evidence(id: string): Promise<Evidence | undefined> {
    const [{ scope }, { findings, behaviours, searched }] = [await this.quick(), await this.deep()];
    const found = [...findings, ...behaviours, searched ?? []].flat().find((one) => idOf(one) === id);
    if (!found) return undefined;
    const pairs = 'kind' in found ? await this.inspector.evidence(scope, found) : found.rollouts;
    const { keys } = this.inspector.log;
    return {
      title: 'kind' in found ? found.title : found.behaviour,
      marks: found.filter,
      fields: 'kind' in found ? found.fields : undefined,
      rollouts: new Map(
        bucketed(pairs, ([index]) => index).map((own) => [keys[own[0][0]], own.map(([, place]) => place)]),
      ),
    };
  }

  /** The places of a group's rollouts that the filter lets through. */
  async matched(index: number): Promise<number[] | undefined> {
    const { matches } = (await this.quick()).scope;
    return matches && (matches.get(index) ?? []);
  }

  async series(measure: string, by?: string): Promise<ReturnType<typeof splitSeries>> {
    return splitSeries((await this.quick()).scope.matching, measure, by);
  }

  /** Only the latest that was asked for is worked on. */
  cuts(asked: CutsAsked, onProgress?: (share: number) => unknown): Promise<CutReport> {
    const key = JSON.stringify(asked);
    if (this.weighed?.key === key) return this.weighed.report;
    const { stall, win, ...settings } = asked;
    const report: Promise<CutReport> = this.quick().then(async ({ scope }) =>
      weighCuts(this.inspector, scope, {
        truncation: truncationOptions.parse(settings),
        stall: stall === undefined ? undefined : await (await import('./sandbox')).sandboxedStallRule(stall),
        win,
        pause: async (share) => {
          onProgress?.(share);
          await this.pause(1);
          if (this.weighed?.report !== report) throw new Error('The question has changed.');
        },
      }),
    );
    this.weighed = { key, report };
    return report;
  }

  async report(name: string, cuts?: CutsAsked): Promise<string> {
    return writeReport(this.inspector, {
      name,
      question: this.question,
      ...(await this.quick()),
      insight: await this.deep(),
      cuts: cuts && (await this.cuts(cuts)),
    });
  }
}
