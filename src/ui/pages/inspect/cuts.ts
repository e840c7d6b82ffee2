/** What the Cuts tab asks. A stall rule is only ever typed here, never taken from a link or a file, so it needs no consent. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TruncationOptions } from '../../../algorithms/truncation/options';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import { forgivingStorage } from '../../components/storage';

const FIRST_RULE = `// One flag a turn: true where it made no progress.
// A turn has observation, action, reply, tools, signals,
// reward, parts, tokens, state, position and mask.
// This rule flags a reply that the agent has had before.
export default (turns) =>
  turns.map((turn, t) =>
    turns.slice(0, t).some((earlier) => earlier.reply === turn.reply),
  );
`;

export interface CutSettings extends Pick<TruncationOptions, 'counting' | 'similarity'> {
  code: string;
  usesCode: boolean;
}

const { counting, similarity } = DEFAULT_SCORING.truncation;

export const useCutSettings = create<CutSettings>()(
  persist((): CutSettings => ({ counting, similarity, code: FIRST_RULE, usesCode: false }), {
    name: 'credit-lab-cuts',
    storage: forgivingStorage('localStorage'),
  }),
);
