import { Alert, Tabs } from '@mantine/core';
import { useEffect, type ReactNode } from 'react';
import { Empty } from '../../components/blocks';
import { deferred } from '../../components/Deferred';
import { Behaviours } from '../../components/logs/Behaviours';
import { CutsPanel } from './CutsPanel';
import { Diagnosis } from './Diagnosis';
import { FilterBar } from './FilterBar';
import { GroupList } from './GroupList';
import { GroupView, type View } from './GroupView';
import classes from './Inspect.module.css';
import { OverTime } from './OverTime';
import { SessionBar } from './SessionBar';
import { sideTitle } from './SideControls';
import { narrow, showGroup, TABS, useInspect, type Place, type Session } from './store';
import { TwoRuns } from './TwoRuns';
import { useAnswer } from '../../components/useAnswer';
import { useInspection } from './useInspection';

const Truth = deferred(() => import('../../components/truth/Truth'));

function TruthTab({ session, view }: { session: Session; view: View }): ReactNode {
  const [{ group, credit, origin }] = view.scored;
  if (!session.setup || !origin) {
    return (
      <Empty>
        True credit plays a rollout on from a turn, many times, so it needs the policy and the environment.
        Only runs trained in the lab have both. Open the lake sample, or a run from the Lab.
      </Empty>
    );
  }
  return (
    <Truth
      key={view.key}
      setup={session.setup}
      sample={{ group, credit, origin }}
      title={`A: ${sideTitle(view.sides[0], session)}`}
    />
  );
}

/** An open log: its diagnosis, its groups, and the chosen group's credit. */
export function Workbench({ session }: { session: Session }): ReactNode {
  const { sides, group, tab, filter, lost } = useInspect();
  const asked = useInspection(session);
  const { question, overview, insight, evidence } = asked;
  const shown = useAnswer(async (): Promise<View | null | undefined> => {
    if (group === undefined) return undefined;
    const scored = await session.worker.api.score(question, group, sides);
    return scored ? { key: group, sides, scored } : null;
  }, [session, question, group, sides]);
  // With no group chosen, or one that the log lacks, the most telling one is shown.
  const isLoading = useInspect(({ loading }) => loading?.isShown);
  const needsGroup = group === undefined || (shown.value === null && !shown.pending && !isLoading);
  const [telling = overview.value?.rows[0]?.key] = evidence.value?.rollouts.keys() ?? [];
  const isSettled = !overview.pending && !evidence.pending;
  useEffect(() => {
    if (needsGroup && isSettled && telling !== undefined) showGroup(telling);
  }, [needsGroup, isSettled, telling]);

  const view = shown.value;
  const error = shown.error ?? (filter ? undefined : (overview.error ?? insight.error));
  const isListed = tab === 'map' || tab === 'truth';
  return (
    <>
      <SessionBar session={session} question={question} overview={overview.value} />
      <FilterBar asked={asked} />
      <Diagnosis asked={asked} />
      {error && !lost && (
        <Alert color="red" title="This could not be worked out">
          {error} What is shown is the last result.
        </Alert>
      )}
      <Tabs
        value={tab}
        onChange={(next) => useInspect.setState({ tab: next as Place['tab'] })}
        keepMounted={false}
      >
        <Tabs.List mb="xs">
          {Object.entries(TABS).map(([value, title]) => (
            <Tabs.Tab key={value} value={value} px="sm">
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <div className={isListed ? classes.bench : undefined}>
          {isListed && overview.value && <GroupList overview={overview.value} evidence={evidence.value} />}
          <Tabs.Panel value="map" className="card">
            {view ? (
              <GroupView asked={asked} view={view} />
            ) : (
              <Empty>{overview.value?.rows.length === 0 ? 'No group matches.' : 'Reading the group…'}</Empty>
            )}
          </Tabs.Panel>
          <Tabs.Panel value="behaviours">
            <Behaviours
              insight={insight}

              onRead={(focus) => narrow({ focus, tab: 'map' })}
              onFilter={(own) => narrow({ filter: own })}
            />
          </Tabs.Panel>
          <Tabs.Panel value="time">
            <OverTime asked={asked} />
          </Tabs.Panel>
          <Tabs.Panel value="runs">
            <TwoRuns asked={asked} />
          </Tabs.Panel>
          <Tabs.Panel value="cuts">
            <CutsPanel asked={asked} />
          </Tabs.Panel>
          <Tabs.Panel value="truth" className="card">
            {view && <TruthTab session={session} view={view} />}
          </Tabs.Panel>
        </div>
      </Tabs>
    </>
  );
}
