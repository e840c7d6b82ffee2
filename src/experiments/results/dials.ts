/** When a method helps: one dial from no weakness to a strong one, with an experiment at each of its levels. */
import type { Changes } from '../../training/config/edit';

export interface Level {
  /** Such as "Lets go 40% of the time". */
  label: string;
  /** Its experiment in the results file, which has the dial's method and controls as arms. */
  experiment: string;
  /** What turns the dial's preset to this level. */
  changes: Changes;
}

export interface Dial {
  preset: string;
  /** What is turned, as the label of an axis. */
  title: string;
  /** How it is turned, and what the results show, in a few sentences. */
  text: string;
  measure: string;
  method: string;
  controls: string[];
  /** What turns the preset into each control that is trained. */
  changes: Record<string, Changes>;
  /** From no weakness to the strongest, which is the preset's own. */
  levels: Level[];
}

const level = (label: string, base: string, experiment = `lm-${base}`): Level => ({
  label,
  experiment,
  changes: { 'policy.base': base },
});

export const T3_DIAL: Dial = {
  preset: 'lm-t3-traps',
  title: 'How readily the base drops a wrong belief',
  text: 'Four bases all pick a meter blindly. After a wrong pick their last teacher fixated on that part, a weakness that was put there on purpose, and each turn let go with some chance.',
  measure: 'Reward',
  method: 'T3',
  controls: ['No cuts', 'Random cuts', 'A fixed turn limit'],
  changes: { 'No cuts': { 'truncation.rule': 'none' }, 'Random cuts': { 'truncation.rule': 'random' } },
  levels: [
    level('At once', 'traps-100'),
    level('20% of turns', 'traps-20'),
    level('5% of turns', 'traps-5'),
    level('Never', 'traps'),
  ],
};

export const SPADER_DIAL: Dial = {
  preset: 'lm-spader-search',
  title: 'How often the base takes a link to the tail',
  text: 'Three bases can all follow a link and list what they read. Their last teacher took the deep link always, a third of the time or a tenth, and the last two also stopped early: a weakness that was put there on purpose.',
  measure: 'F1',
  method: 'SPADER',
  controls: ['GRPO', "GRPO with SPADER's reward", 'Base model at temperature 0.1'],
  changes: {
    // As in the authors' baseline, the tool cost and the format penalty stay.
    GRPO: { 'credit.estimator': 'grpo', 'rewards.discovery': 0, 'rewards.novelty': 0 },
    "GRPO with SPADER's reward": { 'credit.estimator': 'grpo' },
  },
  levels: [level('Always', 'island-careful'), level('1 in 3', 'island-blind'), level('1 in 10', 'island')],
};

export const COD_DIAL: Dial = {
  preset: 'lm-cod-notes',
  title: 'Share of its note the base leaves blank',
  text: 'Four bases can all use a note. Their last teacher left a share of its claims out, a weakness that was put there on purpose.',
  measure: 'Task 4',
  method: 'CoD',
  controls: ['Per task', 'Base model at temperature 0.1'],
  changes: {
    'Per task': { 'credit.estimator': 'per-task' },
    'Whole sequence': { 'credit.estimator': 'whole-sequence' },
    'Plain GRPO': { 'credit.estimator': 'grpo', 'credit.reweight': false, 'loss.objective': 'clipped' },
  },
  levels: [
    ...[0, 40, 80].map((share) => level(`${share}% blank`, `blanks-${share}`, `lm-notes-${share}`)),
    level('95% blank', 'blanks-95', 'lm-notes'),
  ],
};

export const DIALS = { t3: T3_DIAL, spader: SPADER_DIAL, cod: COD_DIAL };

export type PaperName = keyof typeof DIALS;
