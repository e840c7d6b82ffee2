import { train } from '../../training/loop';
import type { Memo } from './experiment';

/** Keeps finished work for as long as it is itself kept. */
export function memoryMemo(): Memo {
  const kept = new Map<string, Promise<unknown>>();
  function value<Result>(key: unknown[], make: () => Promise<Result>): Promise<Result> {
    const text = JSON.stringify(key);
    if (!kept.has(text)) kept.set(text, make());
    return kept.get(text) as Promise<Result>;
  }
  return { value, run: (config) => value(['run', config], () => train({ config })) };
}
