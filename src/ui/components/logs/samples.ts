/** The logs that the page can open again by itself. */
import { FOLLOWING } from '../../../logs/read/following';
import type { Input } from '../../../workers/roles/inspect';
import { guardedAddress } from '../../shell/serverToken';

export const SAMPLES = {
  'reward-hack': {
    name: 'Sample: SmolLM2 trained by TRL',
    about:
      "A real run: Hugging Face's SmolLM2-135M-Instruct (Apache-2.0), trained by TRL's GRPO on multiplications against a flawed grader. The field “correct” says whether an answer was really right.",
    input: { shipped: new URL('samples/reward-hack.jsonl.gz', document.baseURI).href },
  },
  lake: {
    name: 'Sample: the frozen lake',
    about: 'CoD on sequences of two lakes, trained just now in this tab.',
    input: { lake: true },
  },
} satisfies Record<string, { name: string; about: string; input: Input }>;

export type SampleName = keyof typeof SAMPLES;

export function sampleOf(input: Input): SampleName | undefined {
  return 'shipped' in input ? 'reward-hack' : 'lake' in input ? 'lake' : undefined;
}

/** Whether `credit-lab view` serves the page. */
export const IS_FOLLOWING = location.pathname.endsWith(FOLLOWING);

/** Its logs. Each start of it makes a new token, which any tab may have brought. */
export const followedLogs = (): { followed: string } => ({ followed: guardedAddress('logs') });
