import { Anchor, Group, Text } from '@mantine/core';
import { IconAlertOctagon, IconAlertTriangle, IconInfoCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { creditOptions, ESTIMATORS } from '../../../algorithms/advantages/options';
import type { Finding } from '../../../logs/diagnose/finding';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import type { Told } from '../../../workers/logAnswers';
import { Hint } from '../../components/blocks';
import { LinkButton } from '../../components/controls/buttons';
import { plural } from '../../components/format';
import { isLog } from './FieldPicker';
import classes from './Inspect.module.css';
import { openInput } from './opening';
import { narrow, setSide, useInspect, type Session } from './store';
import type { Asked } from './useInspection';

const ICONS = { problem: IconAlertOctagon, warning: IconAlertTriangle, note: IconInfoCircle };

const Action = (props: { onClick(): void; children: ReactNode }): ReactNode => (
  <LinkButton mr="xs" {...props} />
);

/** The ways on from a finding, besides its rollouts. */
function Remedies({ session, finding }: { session: Session; finding: Told<Finding> }): ReactNode {
  const { kind, credit, weights, report, steps } = finding;
  const { name, input, columns } = session;
  const scoreAsTrained = (): void =>
    setSide(0, {
      ...DEFAULT_SCORING,
      credit: creditOptions.parse({ ...ESTIMATORS[`${credit!.estimator}`].usual, ...credit }),
    });
  return (
    <>
      {kind === 'change' && (
        <Action onClick={() => useInspect.setState({ tab: 'time' })}>See it over time</Action>
      )}
      {kind !== 'change' && steps && <Action onClick={() => narrow({ steps })}>Keep to those steps</Action>}
      {kind === 'reinforced' && (
        <Action onClick={() => useInspect.setState({ tab: 'behaviours' })}>See all behaviours</Action>
      )}
      {credit && <Action onClick={scoreAsTrained}>Score as the trainer did</Action>}
      {weights && isLog(input) && JSON.stringify(weights) !== JSON.stringify(columns.reward) && (
        <Action onClick={() => openInput(name, { ...input, columns: { ...input.columns, reward: weights } })}>
          Use these weights
        </Action>
      )}
      {report && (
        <Anchor inherit underline="always" href={report} target="_blank" rel="noreferrer">
          The public report
        </Anchor>
      )}
    </>
  );
}

/** The findings side by side. Choosing one narrows the groups to its rollouts. */
export function Diagnosis({ asked: { session, overview, insight } }: { asked: Asked }): ReactNode {
  const focus = useInspect((state) => state.focus);
  const findings = insight.value?.findings ?? [];
  const chosen = findings.find(({ id }) => id === focus);
  const explained = chosen ?? findings[0];
  const toggle = (finding: Told<Finding>): void => {
    if (finding === chosen) return useInspect.setState({ focus: undefined });
    if (finding.cause && useInspect.getState().sides.length === 1) setSide(1, 'logged');
    narrow({ focus: finding.id, tab: 'map' });
  };

  return (
    <section className="card" aria-label="Diagnosis" aria-busy={insight.pending}>
      <Group gap={6}>
        <h2 className="card-title" style={{ marginRight: 6 }}>
          Diagnosis
        </h2>
        {findings.map((finding) => {
          const Icon = ICONS[finding.severity];
          return (
            <button
              key={finding.id}
              className={classes.finding}
              data-severity={finding.severity}
              aria-pressed={finding === chosen}
              onClick={() => toggle(finding)}
            >
              <Icon size={15} role="img" aria-label={finding.severity} />
              {finding.title}
            </button>
          );
        })}
        {insight.pending && insight.value && <Hint>Updating…</Hint>}
      </Group>
      <Text size="sm" mt={6} className="wraps">
        {explained ? (
          <>
            <b>{explained.title.split(':')[0]}.</b> {explained.detail}{' '}
            <Action onClick={() => toggle(explained)}>
              {chosen
                ? 'Show all groups'
                : explained.filter && ['change', 'reinforced'].includes(explained.kind)
                  ? 'Read examples'
                  : `Show the ${plural(explained.count, 'rollout')}`}
            </Action>
            <Remedies session={session} finding={explained} />
          </>
        ) : insight.pending ? (
          'Looking for changes and behaviours…'
        ) : overview.value?.rows.length ? (
          'Nothing stands out: no measure changes abruptly, every group has rewards that differ, and all rollouts are scored.'
        ) : (
          'There are no rollouts to look at.'
        )}
      </Text>
    </section>
  );
}
