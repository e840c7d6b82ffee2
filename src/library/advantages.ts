import { creditGroups } from '../logs/inspect/credit';
import { scoringOf } from '../logs/inspect/scoring';
import { backendReady } from './backend';
import { fromPlain } from './plain';
import type { Group, Setting } from './types';

export async function advantages(groups: Group[], options: Record<string, Setting>): Promise<number[][][]> {
  const settings = Object.entries(options).map(([key, value]) => [`credit.${key}`, value]);
  const { credit } = scoringOf(Object.fromEntries(settings));
  const recorded = fromPlain(groups);
  await backendReady();
  const credits = await creditGroups(recorded, credit);
  return credits.map((group) => group.map((turns) => turns.map(({ advantage }) => advantage)));
}
