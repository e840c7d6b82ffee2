import type { Claim } from '../claim';
import { COD_CLAIMS } from './cod';
import { SPADER_CLAIMS } from './spader';
import { T3_CLAIMS } from './t3';

export interface Paper {
  title: string;
  /** Its idea, in a sentence. */
  idea: string;
  arxiv: string;
  claims: Record<string, Claim>;
}

export const PAPERS: Record<string, Paper> = {
  cod: {
    title: 'CoD',
    idea: 'Connect the Dots credits each episode with the tasks still to come, so that an agent learns to keep useful notes.',
    arxiv: '2606.20002',
    claims: COD_CLAIMS,
  },
  spader: {
    title: 'SPADER',
    idea: 'SPADER pays each search for the answers that it finds first, and compares each step with its peers.',
    arxiv: '2606.00593',
    claims: SPADER_CLAIMS,
  },
  t3: {
    title: 'T3',
    idea: 'T3 cuts a training rollout once its belief has stopped moving towards the truth.',
    arxiv: '2510.12264',
    claims: T3_CLAIMS,
  },
};
