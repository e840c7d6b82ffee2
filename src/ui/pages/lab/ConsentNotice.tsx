import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Config } from '../../../training/config/schema';
import { useAwaitsConsent } from '../../components/own/store';
import { changeSettings } from '../../shell/currentRun/changes';
import { OwnButton } from '../../components/own/OwnButton';

/** In the Lab, for a run whose estimator the visitor has not agreed to. */
export function ConsentNotice({ config }: { config: Config }): ReactNode {
  if (!useAwaitsConsent(config)) return null;
  return (
    <Alert color="yellow" title="This run brings an estimator of its own">
      <p style={{ marginBottom: 8 }}>It is code, so nothing is trained until you have seen it and agreed.</p>
      <OwnButton code={config.credit.code} onChange={(next) => changeSettings({ 'credit.code': next })} />
    </Alert>
  );
}
