import { Alert } from '@mantine/core';
import { useDeferredValue, useEffect, type ReactNode } from 'react';
import { BLANKS_BASES } from '../../../policies/language/bases/blanks';
import { LANGUAGE_POLICY } from '../../../policies/language/model';
import type { Config } from '../../../training/config/schema';
import { preloadCharts } from '../../components/charts/Chart';
import { SmallButton } from '../../components/controls/buttons';
import { deferred } from '../../components/Deferred';
import { ConsentNotice } from './ConsentNotice';
import { inWords } from '../../components/settings/words';
import { Dashboard } from './Dashboard';
import { useLab } from '../../shell/currentRun/store';
import { Toolbar } from './Toolbar';
import { drive, retry } from '../../shell/currentRun/training';

const NotesBoard = deferred(() => import('./deploy/NotesBoard'));

/** These bases differ in how much of a note they write, so their board is the note. */
const showsNotes = ({ policy, sequence }: Config): boolean =>
  policy.kind === LANGUAGE_POLICY && policy.base in BLANKS_BASES && sequence.tasks > 1;

function LiveDashboard(): ReactNode {
  // React then draws an update in slices, and not in one long task.
  const run = useDeferredValue(useLab((lab) => lab.run));
  const preview = useLab((lab) => lab.preview);
  const live = useDeferredValue(useLab((lab) => lab.target !== null));
  const board = showsNotes(run.config) ? <NotesBoard run={run} /> : undefined;
  return <Dashboard run={run} preview={preview} live={live} board={board} />;
}

/** The Lab with a trainable policy as its player. */
export function TrainingLab(): ReactNode {
  const generation = useLab((lab) => lab.generation);
  const failure = useLab((lab) => lab.failure);
  const mayPass = useLab((lab) => lab.mayPass);
  const config = useLab((lab) => lab.run.config);

  const started = useLab((lab) => lab.run.history.length > 0);
  const backend = useLab((lab) => lab.backend);
  useEffect(() => void drive(), [generation]);
  // Once the learner has loaded, the charts no longer compete with it for the network.
  useEffect(() => backend && preloadCharts(), [backend]);
  return (
    <>
      <Toolbar />
      <ConsentNotice config={config} />
      {failure && (
        <Alert color="red" title={started ? 'Training stopped' : 'This run cannot start'}>
          {inWords(failure)} {started && 'The charts and the last good weights are kept.'}
          {mayPass && (
            <SmallButton display="block" mt="xs" onClick={retry}>
              Try again
            </SmallButton>
          )}
        </Alert>
      )}
      <LiveDashboard key={generation} />
    </>
  );
}
