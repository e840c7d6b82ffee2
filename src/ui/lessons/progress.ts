import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** The lessons finished in this browser, by name. */
export const useFinished = create<Record<string, true>>()(
  persist(() => ({}), { name: 'credit-lab-lessons' }),
);

export function markFinished(name: string): void {
  try {
    useFinished.setState({ [name]: true });
  } catch {
    // With storage full, the tick still shows for this visit.
  }
}
