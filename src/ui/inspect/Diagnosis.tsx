import { Anchor, Loader, Text } from '@mantine/core';
import { IconAlertOctagon, IconAlertTriangle, IconInfoCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Overview } from '../../analysis/inspect/inspector';
import { plural } from '../shared/format';
import classes from './Inspect.module.css';
import { useInspect } from './store';

type Finding = Overview['findings'][number];

const ICONS = { problem: IconAlertOctagon, warning: IconAlertTriangle, note: IconInfoCircle };

interface Props {
  findings: Finding[];
  pending: boolean;
  /** Called when a finding's rollouts are brought up. */
  onShow(): void;
}

/** The findings side by side. Choosing one narrows the groups to its rollouts. */
export function Diagnosis({ findings, pending, onShow }: Props): ReactNode {
  const kind = useInspect((state) => state.finding);
  const chosen = findings.find((finding) => finding.kind === kind);
  const explained = chosen ?? findings[0];
  const toggle = (finding: Finding): void => {
    if (finding === chosen) return useInspect.setState({ finding: undefined });
    const [group, rollout] = finding.rollouts;
    useInspect.setState({
      finding: finding.kind,
      ...(group !== undefined && { group, cell: { rollout, turn: 0 } }),
    });
    onShow();
  };

  return (
    <section className="card" aria-label="Diagnosis" aria-busy={pending}>
      <div className={classes.findings}>
        <h2 className="card-title">Diagnosis</h2>
        {findings.map((finding) => {
          const Icon = ICONS[finding.severity];
          return (
            <button
              key={finding.kind}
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
        {pending && <Loader size={14} aria-hidden />}
      </div>
      <Text size="sm" mt={6}>
        {explained ? (
          <>
            <b>{explained.title.split(':')[0]}.</b> {explained.detail}{' '}
            <Anchor component="button" inherit underline="always" onClick={() => toggle(explained)}>
              {chosen ? 'Show all groups' : `Show the ${plural(explained.rollouts.length / 2, 'rollout')}`}
            </Anchor>
          </>
        ) : (
          'Nothing stands out: every group has rewards that differ, all rollouts are scored, and credit does not follow length.'
        )}
      </Text>
    </section>
  );
}
