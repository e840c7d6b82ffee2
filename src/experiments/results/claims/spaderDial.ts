import type { Dial } from '../dials';

export const SPADER_DIAL: Dial = {
  preset: 'lm-spader-search',
  title: 'How often the base takes the link that leads to the tail',
  text: 'Three bases can all follow a link and list what they read. Their last teacher took the deep link always, a third of the time or a tenth, and the last two also stopped early: a weakness that was put there on purpose.',
  measure: 'F1',
  method: 'SPADER',
  controls: ['GRPO', "GRPO with SPADER's reward", 'Base model at temperature 0.1'],
  levels: [
    { label: 'Always', experiment: 'lm-island-careful', changes: { 'policy.base': 'island-careful' } },
    { label: '1 in 3', experiment: 'lm-island-blind', changes: { 'policy.base': 'island-blind' } },
    { label: '1 in 10', experiment: 'lm-island', changes: { 'policy.base': 'island' } },
  ],
};
