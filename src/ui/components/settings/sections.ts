import { ENVIRONMENTS } from '../../../envs/registry';
import { POLICIES } from '../../../policies/registry';
import { SETTINGS } from '../../../training/config/edit';
import { environmentsOf, type Config } from '../../../training/config/schema';
import type { PlayerKind } from '../../shell/currentRun/store';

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

const TRAINING_ONLY = ['policy', 'loss', 'optimiser', 'evaluation'];
const UNUSED_BY: Record<PlayerKind, string[]> = {
  trained: [],
  pretrained: ['policy'],
  human: TRAINING_ONLY,
  llm: [...TRAINING_ONLY, 'batch'],
};

export interface Section {
  title: string;
  paths: string[];
}

/** The settings that apply to a config, grouped as a form shows them. */
export function sectionsOf(config: Config, player: PlayerKind = 'trained'): Section[] {
  const environments = environmentsOf(config).map((name) => [name, ENVIRONMENTS[name].title]);
  const ofPolicy = Object.keys(POLICIES[config.policy.kind].options).map((option) => `policy.${option}`);
  const pathsOf = (name: string): string[] => [
    ...(name === 'sequence' ? ['mixWith'] : []),
    ...(name === 'policy' ? ofPolicy : [...SETTINGS.keys()].filter((path) => path.startsWith(`${name}.`))),
    ...(name === config.environment && ENVIRONMENTS[name].hasBriefText ? ['textStyle'] : []),
  ];
  return [...environments, ...Object.entries(SECTIONS).filter(([name]) => !UNUSED_BY[player].includes(name))]
    .map(([name, title]) => ({
      title,
      paths: pathsOf(name),
    }))
    .filter(({ paths }) => paths.length > 0);
}
