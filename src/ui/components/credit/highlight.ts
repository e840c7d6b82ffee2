import { create } from 'zustand';
import type { GroupCredit } from '../../../core/rollout';

/** The cells behind the formula's term under the pointer. The map that draws `credit` lights them up. */
export const useHighlight = create<{ credit?: GroupCredit; cells?: Set<string> }>(() => ({}));

export function clearHighlight(): void {
  useHighlight.setState({}, true);
}
