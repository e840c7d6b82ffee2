import { createJSONStorage, type PersistStorage } from 'zustand/middleware';

type Area = 'localStorage' | 'sessionStorage';

/** Where storage is denied or full, what was to be kept just lasts until a reload. */
export function forgiving(area: Area): Pick<Storage, 'getItem' | 'setItem' | 'removeItem'> {
  function attempt<Result>(work: (storage: Storage) => Result): Result | null {
    try {
      return work(globalThis[area]);
    } catch {
      return null;
    }
  }
  return {
    getItem: (key) => attempt((storage) => storage.getItem(key)),
    setItem: (key, value) => attempt((storage) => storage.setItem(key, value)),
    removeItem: (key) => attempt((storage) => storage.removeItem(key)),
  };
}

/** The same, for zustand's `persist`. */
export function forgivingStorage<State>(area: Area): PersistStorage<State> {
  return createJSONStorage<State>(() => forgiving(area))!;
}
