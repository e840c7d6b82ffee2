import { create, type Mutate, type StoreApi, type UseBoundStore } from 'zustand';
import { persist, type PersistOptions, createJSONStorage } from 'zustand/middleware';
import { attempt } from '../../core/errors';

type Area = 'localStorage' | 'sessionStorage';

/** Where storage is denied or full, what was to be kept just lasts until a reload. */
export function forgiving(area: Area): Pick<Storage, 'getItem' | 'setItem' | 'removeItem'> {
  return {
    getItem: (key) => attempt(() => globalThis[area].getItem(key)) ?? null,
    setItem: (key, value) => attempt(() => globalThis[area].setItem(key, value)),
    removeItem: (key) => attempt(() => globalThis[area].removeItem(key)),
  };
}

type Kept<State> = UseBoundStore<Mutate<StoreApi<State>, [['zustand/persist', Partial<State>]]>>;

/** A store that outlasts a reload, under the key `credit-lab-NAME`. */
export function keptStore<State>(
  area: Area,
  name: string,
  initial: State,
  options?: Partial<PersistOptions<State, Partial<State>>>,
): Kept<State> {
  const storage = createJSONStorage<Partial<State>>(() => forgiving(area));
  return create<State>()(persist(() => initial, { name: `credit-lab-${name}`, storage, ...options }));
}

/** Starts from what is stored, since another tab may have written there. */
export function changeKept<State>(store: Kept<State>, update: (state: State) => Partial<State>): void {
  void store.persist.rehydrate();
  store.setState(update);
}
