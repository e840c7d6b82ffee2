import type { ReactNode } from 'react';
import type { SettingValue } from '../../../../core/settings';
import { differences, valueAt } from '../../../../training/config/edit';
import type { Config } from '../../../../training/config/schema';
import { presetConfig } from '../../../../training/presets';
import { notify } from '../../../shell/notices';
import { choosing } from '../../../components/own/store';
import { titleOf, valueLabel } from '../../../components/settings/words';
import { changeSettings } from '../../../shell/currentRun/changes';
import { useLab } from '../../../shell/currentRun/store';
import { moveTo } from './environment';
import { SettingField } from '../../../components/settings/SettingField';

let lastMove: { to: string; wanted: Config } | undefined;

function changeEnvironment(environment: string): string | undefined {
  const { config } = useLab.getState().run;
  const follows = lastMove?.to === config.environment && lastMove.wanted.preset === config.preset;
  const { changes, wanted } = moveTo(
    environment,
    config,
    follows ? lastMove!.wanted : presetConfig(config.preset),
  );
  return changeSettings(changes, 'environment', () => {
    lastMove = { to: environment, wanted };
    const others = Object.entries(differences(config, useLab.getState().run.config))
      .filter(([path]) => path !== 'environment')
      .map(([path, value]) => `${titleOf(path)} is now ${valueLabel(path, value)}`);
    if (others.length > 0)
      notify({ topic: 'settings', text: `To suit this environment, ${others.join(', ')}.` });
  });
}

/** A setting of the run on the page. */
export function LabField({ path }: { path: string }): ReactNode {
  const value = useLab((lab) => valueAt(lab.run.config, path));
  const generation = useLab((lab) => lab.generation);
  const refused = useLab(({ refused }) => (refused?.path === path ? refused.reason : undefined));
  const onChange = (next: SettingValue): string | undefined => {
    if (path === 'environment') return changeEnvironment(String(next));
    return changeSettings(
      path === 'credit.estimator' ? choosing(String(next), useLab.getState().run.config) : { [path]: next },
      // The code's button has no room for a refusal.
      path === 'credit.code' ? undefined : path,
    );
  };
  return <SettingField path={path} value={value} scope={generation} refused={refused} onChange={onChange} />;
}
