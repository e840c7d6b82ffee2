import { List, Stack, Text } from '@mantine/core';
import { proxy } from 'comlink';
import { useState, type ReactNode } from 'react';
import { bucketed } from '../../../core/lists';
import type { Savings } from '../../../logs/cuts/controls';
import type { CutReport, WeighedRule } from '../../../logs/cuts/weigh';
import { cutNotes, cutTable, cuttingRules, cutVerdict, SIGNAL_TITLES } from '../../../logs/cuts/words';
import { Callout, Empty } from '../../components/blocks';
import { Chart } from '../../components/charts/Chart';
import type { Point } from '../../components/charts/series';
import { NEUTRAL, SERIES } from '../../components/colours';
import { LinkButton } from '../../components/controls/buttons';
import { DataTable } from '../../components/DataTable';
import { percent } from '../../components/format';
import { useAnswer } from '../../components/useAnswer';
import { CutControls, useCutSettings } from './CutControls';
import { withoutFlags } from './FieldPicker';
import classes from './Inspect.module.css';
import { LostWins } from './LostWins';
import { useInspect } from './store';
import type { Asked } from './useInspection';

const TYPING_MS = 400;

const nameOf = ({ signal, window }: WeighedRule): string => `${SIGNAL_TITLES[signal]}, window ${window}`;

function Frontier({ report }: { report: CutReport }): ReactNode {
  const { totals, limits, randoms } = report;
  const pointsOf = (all: Savings[]): Point[] =>
    all
      .map(({ turnsSaved, winsLost }) => ({
        x: (100 * turnsSaved) / totals.turns,
        y: (100 * winsLost) / totals.wins,
      }))
      .sort((a, b) => a.x - b.x);
  return (
    <Chart
      title="Wins lost against turns saved"
      xLabel="Turns saved, %"
      yLabel="Wins lost, %"
      height={11}
      caption="Each dot is a window. A rule pays where it lies below both lines."
      series={[
        ...bucketed(cuttingRules(report), ({ signal }) => signal).map((rules) => ({
          name: SIGNAL_TITLES[rules[0].signal],
          kind: 'dots' as const,
          points: pointsOf(rules),
        })),
        { name: 'A turn limit', colour: SERIES[3], dashed: true, points: pointsOf(limits) },
        { name: 'Random cuts', colour: NEUTRAL, dashed: true, points: pointsOf(randoms) },
      ]}
    />
  );
}

function Rules({ report, onOpen }: { report: CutReport; onOpen(name: string): void }): ReactNode {
  const [{ head, rows }, rules] = [cutTable(report), cuttingRules(report)];
  const linked = (cell: string, column: number, rule: WeighedRule): ReactNode =>
    head[column] === 'Wins lost' && rule.winsLost > 0 ? (
      <LinkButton
        aria-label={`${cell} lost: read them for ${nameOf(rule)}`}
        onClick={() => onOpen(nameOf(rule))}
      >
        {cell} · read
      </LinkButton>
    ) : (
      cell
    );
  return (
    rows.length > 0 && (
      <DataTable
        label="What each rule would have done"
        stacks
        head={head}
        rows={rows.map((cells, row) => cells.map((cell, column) => linked(cell, column, rules[row])))}
      />
    )
  );
}

/** Would cutting pay? Each rule on the rollouts in view, beside random cuts and a shorter limit. */
export function CutsPanel({ asked }: { asked: Asked }): ReactNode {
  const { session, question } = asked;
  const { counting, similarity, code, usesCode } = useCutSettings();
  const win = useInspect((state) => state.win);
  const stall = usesCode ? code : undefined;
  const [share, setShare] = useState(0);
  const [opened, open] = useState<{ name: string; clicks: number }>();
  const { value, error, pending } = useAnswer(
    () =>
      session.worker.api
        .cuts(question, { counting, similarity, stall, win }, proxy(setShare))
        .finally(() => setShare(0)),
    [session, question, counting, similarity, stall, win],
    TYPING_MS,
  );
  const report = error ? undefined : value?.report;
  const rule = report?.rules.find((one) => nameOf(one) === opened?.name && one.winsLost > 0);
  const counted = `Counting…${share > 0 ? ` ${percent(share)}` : ''}`;
  return (
    <div className={classes.cuts}>
      <Stack gap="xs" miw={0}>
        <section className="card" aria-label="Would cutting pay?" aria-busy={pending}>
          <h3 className="card-title">Would cutting pay? {pending && report && counted}</h3>
          {error && !pending && <Callout mt="xs">{error}</Callout>}
          {!report && pending && <Empty>{counted}</Empty>}
          {report && (
            <Stack gap="xs" mt={4}>
              <Text size="sm" fw={500} role="status" aria-label="Verdict on cuts">
                {cutVerdict(report)}
              </Text>
              <Rules report={report} onOpen={(name) => open({ name, clicks: (opened?.clicks ?? 0) + 1 })} />
              <List size="xs" c="dimmed" spacing={2} pr="md">
                {cutNotes(report).map((note) => (
                  <List.Item key={note}>{withoutFlags(note)}</List.Item>
                ))}
              </List>
            </Stack>
          )}
        </section>
        {rule && (
          <LostWins key={opened!.clicks} asked={asked} rule={rule} name={nameOf(rule)} keys={value!.keys} />
        )}
      </Stack>
      <Stack gap="xs" miw={0}>
        <CutControls />
        {report && report.totals.wins > 0 && report.limits.length > 1 && <Frontier report={report} />}
      </Stack>
    </div>
  );
}
