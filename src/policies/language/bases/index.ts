/** The base models. A released one never changes: a better one gets a new name. */
import * as z from 'zod';
import { LoadFailed, messageOf } from '../../../core/errors';
import { LANGUAGE_POLICY, type LanguageModel } from '../model';
import type { Base } from './base';
import { BLANKS_BASES } from './blanks';
import inquiry from './inquiry.card.data.json';
import { ISLAND_BASES } from './island';
import notes from './notes.card.data.json';
import { TRAP_BASES } from './traps';

/** The first base that knows an environment is its default. */
export const BASES = {
  notes: {
    ...notes,
    title: 'Notes: lake and alchemy',
    environments: ['lake', 'alchemy'],
    scope: 'the lake at both levels, and alchemy at Easy',
    upbringing:
      'It first imitated a careful scripted teacher, who reads and corrects its note, and then briefly a careless one. So the skill is already in it, latent and unreliable, and RL mostly sharpens what pre-training made possible.',
    weights: () => import('./notes.weights.data.json'),
  },
  inquiry: {
    ...inquiry,
    title: 'Inquiry: numbers and circuits',
    environments: ['numbers', 'circuits'],
    scope: 'numbers with 3 digits of 5 or 6 symbols, and circuits with 2 hidden ones',
    upbringing:
      'It imitated a careful scripted teacher, who keeps track of what is still possible, and was stopped early. So its mistakes are its own, and RL goes on from where pre-training stopped.',
    weights: () => import('./inquiry.weights.data.json'),
  },
  ...BLANKS_BASES,
  ...TRAP_BASES,
  ...ISLAND_BASES,
} satisfies Record<string, Base>;

export type BaseName = keyof typeof BASES;

export function baseFor(environment: string): BaseName | undefined {
  return (Object.keys(BASES) as BaseName[]).find((name) => BASES[name].environments.includes(environment));
}

export async function loadBase(name: BaseName): Promise<LanguageModel> {
  const { architecture, sha256, weights } = BASES[name];
  const { default: packed } = await weights().catch((error) => {
    throw new LoadFailed(`The base model "${name}" could not be loaded. ${messageOf(error)}`);
  });
  const { buffer } = z.util.base64ToUint8Array(packed);
  return {
    kind: LANGUAGE_POLICY,
    ...architecture,
    base: { name, sha256 },
    weights: new Float32Array(buffer),
  };
}
