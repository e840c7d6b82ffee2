import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { changeSettings } from '../../shell/currentRun/changes';
import { OwnButton } from '../../components/own/OwnButton';

/** In the Lab, for a run whose estimator the visitor has not agreed to. */
export function ConsentNotice({ code }: { code: string }): ReactNode {
  return (
    <Alert color="yellow" title="This run brings an estimator of its own">
      <p style={{ margin: '0 0 0.5rem' }}>
        It is code, so nothing is trained until you have seen it and agreed.
      </p>
      <OwnButton code={code} onChange={(next) => changeSettings({ 'credit.code': next })} />
    </Alert>
  );
}
