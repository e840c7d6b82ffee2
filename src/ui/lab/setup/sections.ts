import { ENVIRONMENTS } from '../../../envs/registry';
import { SETTINGS } from '../../../training/config/edit';
import { environmentsOf, type Config } from '../../../training/config/schema';

const SECTIONS = {
  sequence: 'Task sequence',
  batch: 'Batch',
  policy: 'Network',
  rewards: 'Rewards',
  credit: 'Credit',
  loss: 'Loss',
  truncation: 'Truncation',
  optimiser: 'Optimiser',
  evaluation: 'Evaluation',
};

export interface Section {
  title: string;
  paths: string[];
}

/** The settings that apply to a config, grouped as a form shows them. */
export function sectionsOf(config: Config): Section[] {
  const environments = environmentsOf(config).map((name) => [name, ENVIRONMENTS[name].title]);
  return [...environments, ...Object.entries(SECTIONS)].map(([name, title]) => ({
    title,
    paths: [...SETTINGS.keys()].filter(
      (path) => path.startsWith(`${name}.`) || (name === 'sequence' && path === 'mixWith'),
    ),
  }));
}
