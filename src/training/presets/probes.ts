import type { Preset } from './preset';

const RECIPE: Preset['settings'] = {
  updates: 150,
  policy: { kind: 'table' },
  batch: { groups: 2, rollouts: 8 },
  optimiser: { learningRate: 0.1 },
  evaluation: { rollouts: 500 },
};

export const PROBE_PRESETS = {
  'probe-chores': {
    paper: 'Probe',
    title: 'Chores',
    summary:
      'Every turn pays for itself at once, but GRPO gives all the turns of a rollout one number. Try credit that looks only ahead.',
    settings: { ...RECIPE, environment: 'chores' },
  },
  'probe-key-door': {
    paper: 'Probe',
    title: 'Key and door',
    summary:
      'Only the first turn matters, and it is paid last, through noise. A discount that helps elsewhere hides it here.',
    settings: { ...RECIPE, environment: 'keyDoor' },
  },
  'probe-locks': {
    paper: 'Probe',
    title: 'Locks',
    summary:
      'The same lock is met again and again, so turns can be compared by their state and not by their number.',
    settings: { ...RECIPE, environment: 'locks' },
  },
  'probe-dead-tail': {
    paper: 'Probe',
    title: 'Dead tail',
    summary:
      'After a fatal move nothing matters, but nothing shows it, so the turns that follow share the blame.',
    settings: { ...RECIPE, environment: 'deadTail' },
  },
} satisfies Record<string, Preset>;
