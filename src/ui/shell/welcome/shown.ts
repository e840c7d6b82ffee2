import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { forgivingStorage } from '../../components/storage';

/** Whether the visitor has closed the welcome. The lab's name in the header opens it again. */
export const useWelcome = create<{ closed: boolean }>()(
  persist((): { closed: boolean } => ({ closed: false }), {
    name: 'credit-lab-welcome',
    storage: forgivingStorage('localStorage'),
  }),
);

export function showWelcome(shown: boolean): void {
  useWelcome.setState({ closed: !shown });
}
