import { reconcile, valueAt, withChanges, type Changes } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';

export interface Move {
  changes: Changes;
  /** The settings as the user would have them, had no environment ruled any out. */
  wanted: Config;
}

/**
 * Another environment rules out settings that the user may never have opened, so those give way.
 * Those that gave way to the present one, and were left alone since, come back.
 */
export function moveTo(environment: string, config: Config, wanted: Config): Move {
  const gaveWay = Object.entries(reconcile(wanted, { environment: config.environment })).filter(
    ([path, value]) => path !== 'environment' && valueAt(config, path) === value,
  );
  const restored = Object.fromEntries(gaveWay.map(([path]) => [path, valueAt(wanted, path)]));
  const whole = withChanges(config, restored);
  return { changes: { ...restored, ...reconcile(whole, { environment }) }, wanted: whole };
}
