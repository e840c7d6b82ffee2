/** The logs that the page can open again by itself. */
import { FOLLOWING } from '../../traces/logs/following';
import type { Input } from '../../workers/roles/inspect';

export const SAMPLES = {
  'reward-hack': {
    name: 'Sample: SmolLM2 trained by TRL',
    input: { shipped: new URL('samples/reward-hack.jsonl.gz', document.baseURI).href },
  },
  lake: { name: 'Sample: the frozen lake', input: { lake: true } },
} satisfies Record<string, { name: string; input: Input }>;

export type SampleName = keyof typeof SAMPLES;

export function sampleOf(input: Input): SampleName | undefined {
  return 'shipped' in input ? 'reward-hack' : 'lake' in input ? 'lake' : undefined;
}

/** Where `credit-lab view` serves the page, its logs. */
export const FOLLOWED = location.pathname.endsWith(FOLLOWING)
  ? { followed: new URL('logs', document.baseURI).href }
  : undefined;
