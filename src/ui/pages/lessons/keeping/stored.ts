/**
 * Small things that the lessons keep in this browser. Each has a key of its own, and other tabs' writes are
 * followed, so that no tab saves its stale copy over another's work.
 */
import { create } from 'zustand';
import { attempt } from '../../../../core/errors';
import { warnUnsaved } from '../../../shell/notices';

const PREFIX = 'credit-lab-lessons';

const parsed = (text: string | null): unknown => attempt(() => JSON.parse(text ?? ''));

function readAll(): Record<string, unknown> {
  const own = (attempt(() => Object.entries(localStorage)) ?? []).filter(([key]) => key.startsWith(PREFIX));
  return Object.fromEntries(own.map(([key, text]) => [key.slice(PREFIX.length), parsed(text)]));
}

/** By what follows the prefix in their keys. */
export const useStored = create<Record<string, unknown>>(readAll);

addEventListener('storage', ({ key, newValue }) => {
  if (key === null) useStored.setState(readAll(), true);
  else if (key.startsWith(PREFIX)) useStored.setState({ [key.slice(PREFIX.length)]: parsed(newValue) });
});

/** Undefined removes it. With storage full or denied, it lasts for this visit. */
export function store(key: string, value: unknown): void {
  useStored.setState({ [key]: value });
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    warnUnsaved(
      'lesson storage',
      'your place in the lesson. Download your answers before you close the page.',
    );
  }
}
