import type { ReactNode } from 'react';
import type { SettingValue } from '../../../core/settings';
import { reconcile, SETTINGS, valueAt } from '../../../training/config/edit';
import { notify } from '../../app/notices';
import { choosing } from '../../own/store';
import { changeSettings, useLab } from '../store';
import { SettingField } from './SettingField';

/** Another environment rules out settings that the user may never have opened, so those give way. */
function changeEnvironment(value: SettingValue): string | undefined {
  const changes = reconcile(useLab.getState().run.config, { environment: value });
  const others = Object.entries(changes).filter(([path]) => path !== 'environment');
  if (others.length > 0) {
    const list = others
      .map(([path, initial]) => `“${SETTINGS.get(path)!.title}” is now ${initial}`)
      .join(', ');
    notify({ topic: 'settings', text: `To suit this environment, ${list}.` });
  }
  return changeSettings(changes);
}

/** A setting of the run on the page. */
export function LabField({ path }: { path: string }): ReactNode {
  const value = useLab((lab) => valueAt(lab.run.config, path));
  const preset = useLab((lab) => lab.run.config.preset);
  const onChange = (next: SettingValue): string | undefined => {
    if (path === 'environment') return changeEnvironment(next);
    return changeSettings(
      path === 'credit.estimator' ? choosing(String(next), useLab.getState().run.config) : { [path]: next },
    );
  };
  return <SettingField key={preset} path={path} value={value} onChange={onChange} />;
}
