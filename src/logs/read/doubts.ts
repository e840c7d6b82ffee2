/** Where a file can be read in more than one way: what was taken, and the other choices. */
import type { Columns } from './format';

export interface Doubt {
  /** What is unclear, and how it was read. */
  text: string;
  /** Each is a setting that reads it another way. */
  choices: Columns[];
}

const quoted = (word: string): string =>
  /^[\w./=@:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The command line's flags for these settings. */
export function flagsOf({ reward = {}, ...rest }: Columns): string {
  const terms = Object.entries(reward).map(([name, weight]) => (weight === 1 ? name : `${name}=${weight}`));
  const others = Object.entries(rest).map(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return value === true ? flag : `${flag} ${quoted(`${value}`)}`;
  });
  return [...terms.map((term) => `--reward ${quoted(term)}`), ...others].join(' ');
}

const LABELS: Record<string, string> = {
  'group none': 'Group by the prompt',
  'rollout none': 'Each row is a rollout',
  'rowRewards sum': 'Add the rows up',
  'rowRewards last': 'Only the last row counts',
  'files together': 'Groups span the files',
  'files apart': 'Keep the files apart',
  'split train': 'Show the training',
  'split eval': 'Show the evaluation',
  'split all': 'Show both',
  'oneAttempt true': 'Pool them',
  'oneTurn true': 'Keep each text whole',
  'keepErrors true': 'Count those rewards',
};

/** A choice in words, for a button. */
export function labelOf({ reward, ...rest }: Columns): string {
  if (reward) return `Use ${Object.keys(reward).join(' + ')}`;
  const [[name, value]] = Object.entries(rest);
  return LABELS[`${name} ${value}`] ?? `${name === 'group' ? 'Group' : 'Join rows'} by ${value}`;
}

/** As one of a log's warnings. */
export function warningOf({ text, choices }: Doubt): string {
  return choices.length === 0 ? text : `${text} Or read it with ${choices.map(flagsOf).join(', or ')}.`;
}

/** The warnings that offer no choice. */
export function plainWarnings({ warnings, doubts }: { warnings: string[]; doubts: Doubt[] }): string[] {
  const offered = new Set(doubts.map(warningOf));
  return warnings.filter((warning) => !offered.has(warning));
}
