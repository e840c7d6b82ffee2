import { differences, withUsual } from '../../../training/config/edit';
import { presetConfig, PRESETS } from '../../../training/presets';
import { pretrainedConfig } from '../../../training/pretrained/run';
import type { Run } from '../../../training/run';
import { STAGES } from '../../components/settings/controls';
import { labelOf } from '../../components/settings/words';

const MOST_SETTINGS = 3;

/** The preset, what was changed in it, and the seed or the player. */
export function defaultName({ config, dataset, adapter, player = adapter?.model }: Run): string {
  const preset = presetConfig(config.preset);
  const changes = differences(adapter ? pretrainedConfig(preset) : preset, config);
  const usual = withUsual({ 'credit.estimator': changes['credit.estimator'] });
  // The list shows the updates, and a model's run has a size of its own.
  const isTelling = (path: string): boolean =>
    path !== 'seed' &&
    path !== 'updates' &&
    usual[path] !== changes[path] &&
    !(player && path.startsWith('batch.'));
  const stages = Object.values(STAGES).filter((path) => path in changes);
  const paths = [...new Set([...stages, ...Object.keys(changes).filter(isTelling)])];
  const more = paths.length > MOST_SETTINGS ? ` and ${paths.length - MOST_SETTINGS} more` : '';
  const settings = labelOf(config, paths.slice(0, MOST_SETTINGS)) + more;
  return [PRESETS.get(config.preset)!.title, settings, dataset?.name, player ?? `seed ${config.seed}`]
    .filter(Boolean)
    .join(', ');
}
