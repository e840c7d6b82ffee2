import { Tabs } from '@mantine/core';
import { lazy, memo, type ReactNode } from 'react';
import { create } from 'zustand';
import type { StopReason } from '../../../core/rollout';
import type { Run } from '../../../training/run';
import type { Preview } from '../../../workers/roles/learner';
import { notify } from '../../shell/notices';
import { FigureSource } from '../../components/charts/series';
import { describeRun } from '../../components/settings/words';
import { Deferred } from '../../components/Deferred';
import { STOP_LABELS } from '../../components/format';

import { DriftChart, RewardCharts } from './charts/RewardCharts';
import { StopsChart } from '../../components/charts/StopsChart';
import { findStop, type Selection } from './findStop';
import { useKept } from './kept';
import classes from '../../components/Layout.module.css';
import { PANELS } from './panels';
import { Playback } from '../../components/boards/Playback';

const CreditTab = lazy(() => import('./CreditTab'));

const CREDIT = 'Credit map';

/** The title of the open tab, which outlasts a run. */
const useTab = create<string>(() => CREDIT);
const setTab = (title: string): void => useTab.setState(title, true);

interface Props {
  run: Run;
  /** Shown on the board and the credit map while the run has no sample. */
  preview?: Preview;
  /** More updates are on their way. */
  live?: boolean;
  /** Takes the place of the animated board. */
  board?: ReactNode;
}

/** The board, the three charts and the tabs below them, for a run by any player. */
export const Dashboard = memo(function Dashboard({ run, preview, live = false, board }: Props): ReactNode {
  const chosen = useTab();
  const [selection, setSelection] = useKept<Selection | undefined>('selection', undefined);
  const panels = PANELS.filter((panel) => panel.appliesTo(run));
  const { title: tab = CREDIT, component: Panel } = panels.find(({ title }) => title === chosen) ?? {};
  const titles = [CREDIT, ...panels.map(({ title }) => title)];

  const openStop = (stop: StopReason, turn: number): void => {
    const found = findStop(run.samples, stop, turn);
    if (!found)
      return notify({
        topic: 'stop',
        text: `None of the kept groups has an episode that ended in “${STOP_LABELS[stop]}”.`,
      });
    setSelection(found);
    setTab(CREDIT);
  };

  return (
    <FigureSource value={() => describeRun(run)}>
      <div className={classes.instruments}>
        <div className={classes.board}>
          {board ?? <Playback run={run} preview={preview?.group} live={live} />}
        </div>
        <RewardCharts run={run} wideClassName={classes.wide} />
        <DriftChart run={run} />
        <StopsChart run={run} onPick={openStop} />
      </div>
      <Tabs
        value={String(titles.indexOf(tab))}
        onChange={(index) => setTab(titles[Number(index)])}
        className="card"
        pt={2}
      >
        <Tabs.List mb="xs" className={classes.tabs}>
          {titles.map((title, index) => (
            <Tabs.Tab key={title} value={String(index)}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={String(titles.indexOf(tab))}>
          <Deferred key={tab}>
            {Panel ? (
              <Panel run={run} />
            ) : (
              <CreditTab run={run} preview={preview} selection={selection} onSelect={setSelection} />
            )}
          </Deferred>
        </Tabs.Panel>
      </Tabs>
    </FigureSource>
  );
});
