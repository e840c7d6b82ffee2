import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { clamp } from '../../core/math';
import type { BackendChoice } from '../../training/backendNames';
import { forgivingStorage } from '../components/storage';

/** How this visit runs and shows things. None of it is part of a run or a link. */
interface Preferences {
  backend: BackendChoice;
  workers: number;
  /** The least time an update takes, in milliseconds. */
  pace: number;
  presenting: boolean;
}

export const MAX_WORKERS = 8;

export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      backend: 'auto',
      workers: clamp(navigator.hardwareConcurrency, 1, MAX_WORKERS),
      pace: 0,
      presenting: false,
    }),
    {
      name: 'credit-lab-preferences',
      storage: forgivingStorage('localStorage'),
      partialize: ({ presenting }) => ({ presenting }),
    },
  ),
);

function showMode({ presenting }: Preferences): void {
  document.documentElement.dataset.presenting = String(presenting);
}

showMode(usePreferences.getState());
usePreferences.subscribe(showMode);
