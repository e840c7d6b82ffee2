import { Alert, Tabs } from '@mantine/core';
import { lazy, useCallback, useMemo, useState, type ReactNode } from 'react';
import { Deferred } from '../shared/Deferred';
import { Empty } from '../shared/Empty';
import { Diagnosis } from './Diagnosis';
import { GroupList } from './GroupList';
import { GroupView, type View } from './GroupView';
import classes from './Inspect.module.css';
import { OverTime } from './OverTime';
import { SessionBar } from './SessionBar';
import { sideTitle } from './SideControls';
import { hasEdits, useInspect, type Session } from './store';
import { useAnswer } from './useAnswer';

const Truth = lazy(() => import('./truth/Truth'));

const TABS = { map: 'Credit map', time: 'Over time', truth: 'True credit' };
/** The whole log waits for a pause in the typing or dragging. The group on screen never does. */
const OVERVIEW_DELAY = 200;

function byGroup(pairs: Int32Array): Map<number, Set<number>> {
  const groups = new Map<number, Set<number>>();
  for (let at = 0; at < pairs.length; at += 2)
    groups.set(pairs[at], (groups.get(pairs[at]) ?? new Set<number>()).add(pairs[at + 1]));
  return groups;
}

function TruthTab({ session, view }: { session: Session; view: View }): ReactNode {
  const [{ group, credit, origin }] = view.scored;
  if (!session.setup || !origin) {
    return (
      <Empty>
        True credit plays a rollout on from a turn, many times, so it needs the policy and the environment.
        Only runs trained in the lab have both. Open the sample, or a run from the Lab.
      </Empty>
    );
  }
  return (
    <Deferred>
      <Truth
        key={view.index}
        setup={session.setup}
        sample={{ group, credit, origin }}
        title={`A: ${sideTitle(view.sides[0], session)}`}
      />
    </Deferred>
  );
}

/** An open log: its diagnosis, its groups, and the chosen group's credit. */
export function Workbench({ session }: { session: Session }): ReactNode {
  const { sides, edits, group, finding } = useInspect();
  const [tab, setTab] = useState<string | null>('map');
  const { worker, first } = session;
  const [lead] = sides;
  const unchanged = lead === first.side && (lead === 'logged' || !hasEdits(edits));
  const whole = useAnswer(
    useCallback(
      async () => (unchanged ? first.overview : worker.api.overview(lead, edits)),
      [worker, first, unchanged, lead, edits],
    ),
    unchanged ? 0 : OVERVIEW_DELAY,
  );
  const shown = useAnswer(
    useCallback(
      async () => ({ index: group, sides, scored: await worker.api.score(group, sides, edits) }),
      [worker, group, sides, edits],
    ),
  );
  const overview = whole.value ?? first.overview;
  const pairs = overview.findings.find(({ kind }) => kind === finding)?.rollouts;
  const flagged = useMemo(() => pairs && byGroup(pairs), [pairs]);
  const error = shown.error ?? whole.error;
  const view = shown.value;

  return (
    <>
      <SessionBar session={session} overview={overview} />
      <Diagnosis
        findings={overview.findings}
        pending={whole.pending && !unchanged}
        onShow={() => setTab('map')}
      />
      {error && (
        <Alert color="red" title="These settings could not be applied">
          {error} What is shown is the last result.
        </Alert>
      )}
      <div className={classes.bench}>
        <GroupList session={session} overview={overview} only={flagged} />
        <Tabs value={tab} onChange={setTab} className="card" pt={2} keepMounted={false}>
          <Tabs.List mb="xs">
            {Object.entries(TABS).map(([value, title]) => (
              <Tabs.Tab key={value} value={value}>
                {title}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value="map">
            {view && <GroupView session={session} view={view} flagged={flagged?.get(view.index)} />}
          </Tabs.Panel>
          <Tabs.Panel value="time">
            <OverTime steps={overview.steps} />
          </Tabs.Panel>
          <Tabs.Panel value="truth">{view && <TruthTab session={session} view={view} />}</Tabs.Panel>
        </Tabs>
      </div>
    </>
  );
}
