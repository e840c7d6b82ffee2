import { cached } from '../../core/lists';
import { train } from '../../training/loop';
import type { Memo } from './experiment';

/** Keeps finished work for as long as it is itself kept. */
export function memoryMemo(): Memo {
  const kept = new Map<string, Promise<unknown>>();
  const value: Memo['value'] = (key, make) =>
    cached(kept, JSON.stringify(key), make) as ReturnType<typeof make>;
  return { value, run: (config) => value(['run', config], () => train({ config })) };
}
