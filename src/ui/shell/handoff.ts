import { create } from 'zustand';
import type { Config } from '../../training/config/schema';
import type { Sample } from '../../training/run';
import { goTo } from './route';
import type { Cell } from '../components/credit/cell';

/** The part of the Lab's run that Inspect should open on. Inspect clears it once it has. */
export const useHandoff = create<{ sample?: Sample; cell?: Cell }>(() => ({}));

export function inspectSample(sample: Sample, cell?: Cell): void {
  useHandoff.setState({ sample, cell });
  goTo('inspect');
}

/** The settings that Compare should start its form from. Compare clears them once it has. */
export const useCompareHandoff = create<{ base?: Config }>(() => ({}));

export function compareFrom(base: Config): void {
  useCompareHandoff.setState({ base });
  goTo('compare');
}
