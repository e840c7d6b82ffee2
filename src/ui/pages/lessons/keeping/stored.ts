/**
 * Small things that the lessons keep in this browser. Each has a key of its own, and other tabs' writes are
 * followed, so that no tab saves its stale copy over another's work.
 */
import { create } from 'zustand';
import { notify } from '../../../shell/notices';

const PREFIX = 'credit-lab-lessons';

function parsed(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

function readAll(): Record<string, unknown> {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return Object.fromEntries(
      keys.map((key) => [key.slice(PREFIX.length), parsed(localStorage.getItem(key))]),
    );
  } catch {
    return {};
  }
}

/** By what follows the prefix in their keys. */
export const useStored = create<Record<string, unknown>>(readAll);

addEventListener('storage', ({ key, newValue }) => {
  if (key === null) useStored.setState(readAll(), true);
  else if (key.startsWith(PREFIX)) useStored.setState({ [key.slice(PREFIX.length)]: parsed(newValue) });
});

function warnUnsaved(): void {
  notify({
    topic: 'lesson storage',
    tone: 'warning',
    text: 'This browser cannot save your place in the lesson. Download your answers before you close the page.',
  });
}

/** Undefined removes it. With storage full or denied, it lasts for this visit. */
export function store(key: string, value: unknown): void {
  useStored.setState({ [key]: value });
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    warnUnsaved();
  }
}
