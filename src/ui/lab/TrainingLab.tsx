import { Alert } from '@mantine/core';
import { useEffect, type ReactNode } from 'react';
import { preloadCharts } from '../charts/Chart';
import { Dashboard } from './Dashboard';
import { useLab } from './store';
import { Toolbar } from './Toolbar';
import { drive } from './training';

function LiveDashboard(): ReactNode {
  const run = useLab((lab) => lab.run);
  const preview = useLab((lab) => lab.preview);
  const live = useLab((lab) => lab.target !== null);
  useEffect(() => preview && preloadCharts(), [preview]);
  return <Dashboard run={run} preview={preview} live={live} />;
}

/** The Lab with the small policy as its player. */
export function TrainingLab(): ReactNode {
  const generation = useLab((lab) => lab.generation);
  const failure = useLab((lab) => lab.failure);
  const started = useLab((lab) => lab.run.history.length > 0);
  useEffect(() => void drive(), [generation]);
  return (
    <>
      <Toolbar />
      {failure && (
        <Alert color="red" title={started ? 'Training stopped' : 'This run cannot start'}>
          {failure} {started && 'The charts and the last good weights are kept.'}
        </Alert>
      )}
      <LiveDashboard key={generation} />
    </>
  );
}
