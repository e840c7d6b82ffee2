/** Which model plays, and within what limits. None of it is part of a link, and a run records only how it was asked. */
import * as z from 'zod';
import { create } from 'zustand';
import { attempt } from '../../../../core/errors';
import type { Connection } from '../../../../policies/llm/connection';
import { limitOptions, type Limits } from '../../../../policies/llm/limits';
import { DEFAULT_PROMPTS, type Prompts } from '../../../../policies/llm/prompts';
import { PROVIDERS, type ProviderName } from '../../../../policies/llm/providers';
import type { Config } from '../../../../training/config/schema';
import type { Job } from '../../../../policies/llm/job';
import { canBeJudged, type Size } from '../../../../training/players/llmRun';

const STORAGE_KEY = 'credit-lab-llm';

export const JUDGES = {
  rules: 'Built-in rules',
  'same-server': 'A model on the same server',
  'other-server': 'A model on another server',
};

export interface LlmSettings {
  policy: Connection;
  judge: Connection;
  judgedBy: keyof typeof JUDGES;
  prompts: Prompts;
  limits: Limits;
  /** Where it departs from `remoteSize`. */
  size: Partial<Size>;
  temperature?: number;
}

/** Without a key, so that one provider's never goes to another. */
export function blankConnection(provider: ProviderName): Connection {
  return { provider, baseUrl: PROVIDERS[provider].baseUrl, model: '', key: '' };
}

/** All that is written to storage and read back. It has no field for a key. */
const server = z.object({
  provider: z.enum(Object.keys(PROVIDERS) as ProviderName[]),
  baseUrl: z.string(),
  model: z.string(),
});
const remembered = z.object({
  policy: server,
  judge: server,
  judgedBy: z.enum(Object.keys(JUDGES) as (keyof typeof JUDGES)[]),
  prompts: z.object({ solve: z.string(), note: z.string(), update: z.string() }),
  limits: z.object(limitOptions.shape),
  temperature: z.number().optional(),
});

function recall(): LlmSettings {
  try {
    const { policy, judge, ...rest } = remembered.parse(JSON.parse(localStorage.getItem(STORAGE_KEY)!));
    return { ...rest, policy: { ...policy, key: '' }, judge: { ...judge, key: '' }, size: {} };
  } catch {
    const blank = blankConnection('ollama');
    const limits = limitOptions.parse({});
    return { policy: blank, judge: blank, judgedBy: 'rules', prompts: DEFAULT_PROMPTS, limits, size: {} };
  }
}

export const useLlm = create<LlmSettings>(recall);

/** Writes only these, so that what another tab has changed meanwhile stays. */
export function remember(changes: Partial<LlmSettings>): void {
  // Without storage, the settings last for this visit.
  attempt(() =>
    localStorage.setItem(STORAGE_KEY, JSON.stringify(remembered.parse({ ...recall(), ...changes }))),
  );
}

// A connection waits until its server has answered: a field that was only typed into may hold a misplaced key.
useLlm.subscribe((now, before) => {
  for (const name of ['judgedBy', 'prompts', 'limits', 'temperature'] as const)
    if (now[name] !== before[name]) remember({ [name]: now[name] });
});

export function judgeOf({ policy, judge, judgedBy }: LlmSettings, config: Config): Connection | undefined {
  if (judgedBy === 'rules' || !canBeJudged(config)) return undefined;
  return judgedBy === 'same-server' ? { ...policy, model: judge.model } : judge;
}

export function jobOf(settings: LlmSettings, config: Config): Job {
  const { policy, prompts, limits, temperature } = settings;
  return { policy, judge: judgeOf(settings, config), prompts, limits, temperature };
}
