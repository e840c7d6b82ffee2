/** What the Cuts tab asks. A stall rule is only ever typed here, never taken from a link or a file, so it needs no consent. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import firstRule from '../../../../examples/stall.mjs?raw';
import type { TruncationOptions } from '../../../algorithms/truncation/options';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import { forgivingStorage } from '../../components/storage';

export interface CutSettings extends Pick<TruncationOptions, 'counting' | 'similarity'> {
  code: string;
  usesCode: boolean;
}

const { counting, similarity } = DEFAULT_SCORING.truncation;

export const useCutSettings = create<CutSettings>()(
  persist((): CutSettings => ({ counting, similarity, code: firstRule, usesCode: false }), {
    name: 'credit-lab-cuts',
    storage: forgivingStorage('localStorage'),
  }),
);
