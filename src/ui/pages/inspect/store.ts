/** What is open in Inspect, and what is asked of it. The rollouts themselves stay in the worker. */
import { create } from 'zustand';
import type { Contents } from '../../../logs/inspect/inspector';
import {
  DEFAULT_SCORING,
  type Edits,
  type RolloutEdits,
  type Scoring,
  type Side,
} from '../../../logs/inspect/scoring';
import type { Connection } from '../../../workers/connection';
import type * as InspectRole from '../../../workers/roles/inspect';
import type { Input, Refusal } from '../../../workers/roles/inspect';
import type { Cell } from '../../components/credit/cell';

export const TABS = {
  map: 'Credit map',
  behaviours: 'Behaviours',
  time: 'Over time',
  runs: 'Two runs',
  cuts: 'Cuts',
  truth: 'True credit',
};

/** It is replaced whenever the log grows, and keeps its `id`. */
export interface Session extends Contents {
  id: string;
  name: string;
  input: Input;
  worker: Connection<typeof InspectRole>;
}

/** What the address holds. */
export interface Place {
  tab: keyof typeof TABS;
  /** The key of the chosen group, and the chosen turn in it. */
  group?: string;
  cell?: Cell;
  filter: string;
  steps?: [number, number];
  /** The id of the finding or behaviour whose rollouts are shown. */
  focus?: string;
  /** A filter that matches the wins, for the Cuts tab. */
  win?: string;
}

export interface Inspection extends Place {
  session?: Session;
  /** A second run, to hold against the first. */
  other?: Session;
  /** `isShown` once the start of the log is on screen. It `waits` if the log may not have begun. */
  loading?: { name: string; isShown: boolean; waits?: boolean; cancel(): void };
  failure?: Refusal & { name: string; input: Input; isOther?: boolean };
  /** Why a followed log is not up to date. */
  lost?: string;
  /** What the user asked for, which would discard their edits. */
  discarding?: () => void;
  /** One scoring, or two to compare. The first drives the diagnosis, the charts and the exports. */
  sides: Side[];
  /** The side on which the turn was chosen. */
  side: number;
  edits: Edits;
}

export const UNOPENED: Inspection = { sides: [DEFAULT_SCORING], side: 0, edits: {}, tab: 'map', filter: '' };

export const useInspect = create<Inspection>(() => UNOPENED);

/** How much of the loading log has been read. It is kept apart, so that it redraws nothing else. */
export const useProgress = create(() => 0);

export function hasEdits(edits: Edits): boolean {
  return Object.keys(edits).length > 0;
}

/** The trainer's own settings, as far as they are known. */
export function nativeScoring({ setup, format, exported }: Contents): Scoring {
  if (typeof exported === 'object') return exported;
  const normalisation = format === 'trl' || format === 'art' ? format : 'verl';
  return { ...DEFAULT_SCORING, credit: setup?.config.credit ?? { ...DEFAULT_SCORING.credit, normalisation } };
}

export function showGroup(group: string | undefined, cell?: Cell): void {
  useInspect.setState({ group, cell });
}

/** Narrows what is looked at. The first group that is left takes the place of the chosen one. */
export function narrow(changes: Partial<Place>): void {
  useInspect.setState({ group: undefined, cell: undefined, focus: undefined, ...changes });
}

/** Undefined removes the second side. */
export function setSide(index: number, side: Side | undefined): void {
  const sides: (Side | undefined)[] = [...useInspect.getState().sides];
  sides[index] = side;
  useInspect.setState({ sides: sides.filter((one) => one !== undefined), side: side ? index : 0 });
}

export function editRollout(group: string, rollout: number, { rewards, cuts }: RolloutEdits): void {
  const { edits } = useInspect.getState();
  const before = edits[group]?.[rollout];
  const after = { rewards: { ...before?.rewards, ...rewards }, cuts: { ...before?.cuts, ...cuts } };
  useInspect.setState({ group, edits: { ...edits, [group]: { ...edits[group], [rollout]: after } } });
}

export function undoEdits(): void {
  useInspect.setState({ edits: {} });
}

/** Asks first, if there are edits that `action` would discard. */
export function sparingEdits(action: () => void): void {
  if (hasEdits(useInspect.getState().edits)) useInspect.setState({ discarding: action });
  else action();
}
