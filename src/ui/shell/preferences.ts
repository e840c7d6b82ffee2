import { clamp } from '../../core/math';
import type { BackendChoice } from '../../training/backendNames';
import { keptStore } from '../components/storage';

/** How this visit runs and shows things. None of it is part of a run or a link. */
interface Preferences {
  backend: BackendChoice;
  workers: number;
  /** The least time an update takes, in milliseconds. */
  pace: number;
  presenting: boolean;
}

export const MAX_WORKERS = 8;

const workers = clamp(navigator.hardwareConcurrency, 1, MAX_WORKERS);
const FIRST: Preferences = { backend: 'auto', workers, pace: 0, presenting: false };

export const usePreferences = keptStore('localStorage', 'preferences', FIRST, {
  partialize: ({ presenting }) => ({ presenting }),
});

function showMode({ presenting }: Preferences): void {
  document.documentElement.dataset.presenting = String(presenting);
}

showMode(usePreferences.getState());
usePreferences.subscribe(showMode);
