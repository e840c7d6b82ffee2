import type { Dial, Level } from '../dials';

const level = (percent: number, experiment = `lm-notes-${percent}`): Level => ({
  label: `${percent}% blank`,
  experiment,
  changes: { 'policy.base': `blanks-${percent}` },
});

export const COD_DIAL: Dial = {
  preset: 'lm-cod-notes',
  title: 'Share of its note that the base leaves blank',
  text: 'Four bases can all use a note. Their last teacher left a share of its claims out, a weakness that was put there on purpose.',
  measure: 'Task 4',
  method: 'CoD',
  controls: ['Per task', 'Base model at temperature 0.1'],
  levels: [level(0), level(40), level(80), level(95, 'lm-notes')],
};
