import type { Preset } from './preset';

export const OWN_PRESET = 'own-env';

export const ownPreset: Preset = {
  paper: 'Yours',
  title: 'Your own environment',
  summary: 'A remote LLM, or you, plays a task of your own: one task a rollout, with GRPO and no cuts.',
  settings: { environment: 'own' },
};
