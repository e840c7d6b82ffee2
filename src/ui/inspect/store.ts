/** What is open in Inspect and how it is scored. The rollouts themselves stay in the worker. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../core/errors';
import type { Contents, Overview, Side } from '../../analysis/inspect/inspector';
import type { Edits } from '../../analysis/inspect/report';
import { DEFAULT_SCORING, type RolloutEdits, type Scoring } from '../../analysis/inspect/scoring';
import type { Connection } from '../../workers/connection';
import { openWorker } from '../../workers/open';
import type * as InspectRole from '../../workers/roles/inspect';
import type { Input, Refusal } from '../../workers/roles/inspect';
import type { Cell } from '../credit/cell';
import { randomId } from '../shared/randomId';
import { compare } from './comparison';

export interface Session extends Contents {
  id: string;
  name: string;
  input: Input;
  worker: Connection<typeof InspectRole>;
  /** The overview that was ready when it opened, and the side it was made for. */
  first: { side: Side; overview: Overview };
}

export interface Inspection {
  session?: Session;
  loading?: { name: string; share: number; cancel(): void };
  failure?: Refusal & { name: string; input: Input };
  /** One scoring, or two to compare. The first drives the diagnosis, the charts and the CSV. */
  sides: Side[];
  edits: Edits;
  group: number;
  /** The chosen turn, and the side on which it was chosen. */
  cell?: Cell;
  side: number;
  /** The kind of finding whose rollouts are shown. */
  finding?: string;
}

const NO_EDITS: Edits = {};

export const useInspect = create<Inspection>(() => ({
  sides: [DEFAULT_SCORING],
  edits: NO_EDITS,
  group: 0,
  side: 0,
}));

export function hasEdits(edits: Edits): boolean {
  return Object.keys(edits).length > 0;
}

/** The trainer's own settings, as far as they are known. */
export function nativeScoring({ setup, format }: Contents): Scoring {
  const normalisation = format === 'trl' || format === 'art' ? format : 'verl';
  return { ...DEFAULT_SCORING, credit: setup?.config.credit ?? { ...DEFAULT_SCORING.credit, normalisation } };
}

function firstSides(contents: Contents): Side[] {
  const native = nativeScoring(contents);
  if (!contents.setup) return contents.has.logged ? [native, 'logged'] : [native];
  // A run opens on what training did, beside what another estimator would have done.
  const estimator = native.credit.estimator === 'grpo' ? 'spa' : 'grpo';
  return ['logged', { ...DEFAULT_SCORING, credit: { ...DEFAULT_SCORING.credit, estimator } }];
}

const GROUPS_TRIED = 16;

/** A flat group is all one colour, so the first sight is of one that is not, and with a sign flip if there is one. */
async function tellingGroup({ api }: Session['worker'], { rows }: Overview, sides: Side[]): Promise<number> {
  const varied = rows.filter(({ spread }) => spread > 0).slice(0, GROUPS_TRIED);
  for (const { index } of sides.length > 1 ? varied : []) {
    const [one, other] = await api.score(index, sides, NO_EDITS);
    if (compare(one, other).flips.size > 0) return index;
  }
  return varied[0]?.index ?? 0;
}

/** What was open stays open until the new input has been read, so a bad file loses nothing. */
export async function openInput(
  name: string,
  input: Input,
  start?: { group: number; cell?: Cell },
): Promise<void> {
  useInspect.getState().loading?.cancel();
  const worker = openWorker<typeof InspectRole>('inspect');
  let wanted = true;
  const cancel = (): void => {
    wanted = false;
    worker.close();
    useInspect.setState({ loading: undefined });
  };
  const report = (share: number): void => {
    if (wanted) useInspect.setState({ loading: { name, share, cancel } });
  };
  const fail = (refusal: Refusal): void => {
    if (!wanted) return;
    cancel();
    useInspect.setState({ failure: { ...refusal, name, input } });
  };
  useInspect.setState({ failure: undefined });
  report(0);
  let contents: Contents | Refusal | undefined;
  try {
    contents = await worker.api.open(input, proxy(report));
    if ('refusal' in contents) return fail(contents);
    const sides = firstSides(contents);
    const overview = await worker.api.overview(sides[0], NO_EDITS);
    const group = start?.group ?? (await tellingGroup(worker, overview, sides));
    wanted = false;
    useInspect.getState().session?.worker.close();
    const session = { ...contents, id: randomId(), name, input, worker, first: { side: sides[0], overview } };
    useInspect.setState({ session, sides, edits: NO_EDITS, group, cell: start?.cell, side: 0 }, true);
  } catch (error) {
    fail({ refusal: messageOf(error), fields: contents?.fields ?? [] });
  }
}

export function closeSession(): void {
  useInspect.getState().session?.worker.close();
  useInspect.setState({ session: undefined, failure: undefined });
}

export function showGroup(group: number, cell?: Cell): void {
  useInspect.setState({ group, cell });
}

/** Undefined removes the second side. */
export function setSide(index: number, side: Side | undefined): void {
  const sides: (Side | undefined)[] = [...useInspect.getState().sides];
  sides[index] = side;
  useInspect.setState({ sides: sides.filter((one) => one !== undefined), side: side ? index : 0 });
}

/** Adds to the edits of a rollout of the group on screen. */
export function editRollout(rollout: number, { rewards, cuts }: RolloutEdits): void {
  const { edits, group } = useInspect.getState();
  const before = edits[group]?.[rollout];
  const after = { rewards: { ...before?.rewards, ...rewards }, cuts: { ...before?.cuts, ...cuts } };
  useInspect.setState({ edits: { ...edits, [group]: { ...edits[group], [rollout]: after } } });
}

export function undoEdits(): void {
  useInspect.setState({ edits: NO_EDITS });
}
