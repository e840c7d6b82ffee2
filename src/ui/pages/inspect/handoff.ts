import { create } from 'zustand';
import type { Sample } from '../../../training/run';
import { goTo } from '../../shell/route';
import type { Cell } from '../../components/credit/cell';

/** The part of the Lab's run that Inspect should open on. Inspect clears it once it has. */
export const useHandoff = create<{ sample?: Sample; cell?: Cell }>(() => ({}));

export function inspectSample(sample: Sample, cell?: Cell): void {
  useHandoff.setState({ sample, cell });
  goTo('inspect');
}
