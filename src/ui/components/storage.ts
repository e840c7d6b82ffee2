import { createJSONStorage, type PersistStorage } from 'zustand/middleware';

/** For zustand's `persist`. Where storage is denied or full, the state just lasts until a reload. */
export function forgivingStorage<State>(area: 'localStorage' | 'sessionStorage'): PersistStorage<State> {
  function attempt<Result>(work: (storage: Storage) => Result): Result | null {
    try {
      return work(globalThis[area]);
    } catch {
      return null;
    }
  }
  return createJSONStorage<State>(() => ({
    getItem: (key) => attempt((storage) => storage.getItem(key)),
    setItem: (key, value) => attempt((storage) => storage.setItem(key, value)),
    removeItem: (key) => attempt((storage) => storage.removeItem(key)),
  }))!;
}
