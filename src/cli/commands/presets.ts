import { Command } from 'commander';
import { presetConfig, TRAINING_PRESETS } from '../../training/presets';
import { jsonOption } from '../options';
import { printJson, printTable } from '../output';

export const presetsCommand = (): Command =>
  new Command('presets')
    .description('list the presets')
    .addOption(jsonOption())
    .action(({ json }: { json?: boolean }) => {
      const presets = [...TRAINING_PRESETS].map(([name, { paper, title }]) => ({
        name,
        paper,
        title,
        config: presetConfig(name),
      }));
      if (json) return printJson(presets);
      const rows = presets.map(({ name, paper, title, config }) => [
        name,
        paper,
        config.credit.estimator,
        config.truncation.rule,
        title,
      ]);
      printTable([['preset', 'paper', 'estimator', 'truncation', 'about'], ...rows]);
    });
