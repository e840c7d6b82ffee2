import { Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { SAME_WITHIN } from '../../../logs/diagnose/finding';
import { quoted } from '../../../logs/inspect/filter';
import type { Side } from '../../../logs/inspect/scoring';
import type { Scored } from '../../../workers/roles/inspect';
import { Facts, Hint } from '../../components/blocks';
import { cellKey, type Cell } from '../../components/credit/cell';
import { CreditMap, type Annotation } from '../../components/credit/CreditMap';
import { Marks } from '../../components/credit/Marked';
import { TurnDetail } from '../../components/credit/TurnDetail';
import { plural, signed } from '../../components/format';
import { Select } from '../../components/controls/Select';
import { SmallButton } from '../../components/controls/buttons';
import { BestAndWorst } from './BestAndWorst';
import { compare, ROLLOUT_SORTS, rolloutOrder, type Comparison } from './comparison';
import layout from '../../components/Layout.module.css';
import { SIDE_NAMES, SideControls, sideTitle } from './SideControls';
import { editRollout, hasEdits, undoEdits, useInspect } from './store';
import { TurnEditor } from './TurnEditor';
import { useAnswer } from '../../components/useAnswer';
import type { Asked } from './useInspection';

/** One group under each side, as the worker last answered. */
export interface View {
  key: string;
  sides: Side[];
  scored: Scored[];
}

function verdict({ flips, silenced, turns, largestGap }: Comparison): string {
  if (!Number.isFinite(largestGap)) return 'Some logged advantages are not numbers.';
  if (largestGap <= SAME_WITHIN) return 'A and B agree on every turn.';
  const oneSided = silenced > 0 ? `, and ${silenced} more are 0 on one side only` : '';
  return `The sign flips on ${flips.size} of ${plural(turns, 'turn')}${oneSided}. Largest difference: ${Number(largestGap.toPrecision(3))}.`;
}

/** The credit map under one scoring or two, and the chosen turn below. */
export function GroupView({ asked, view }: { asked: Asked; view: View }): ReactNode {
  const { session, question } = asked;
  const evidence = asked.evidence.value;
  const { sides, edits, group, cell: chosen, side: chosenSide } = useInspect();
  const [sort, setSort] = useState('Log order');
  const [below, setBelow] = useState('turn');
  const { key, scored } = view;
  const marks = evidence?.marks;
  const found = useAnswer(
    async () => ({ key, ...(await session.worker.api.hits(question, key, marks)) }),
    [session, question, key, marks],
  );
  const hits = found.value?.key === key && !found.error ? found.value : undefined;
  const flagged = evidence?.rollouts.get(key) ?? hits?.matched;
  const hit = new Set(hits?.cells?.map(([rollout, turn]) => cellKey({ rollout, turn })));
  const comparison = scored.length > 1 ? compare(scored[0], scored[1]) : undefined;
  const order = rolloutOrder(scored[0], sort);
  // Until a turn is chosen, it is the first that shows what was looked for.
  const [telling = order[0]] = flagged ?? [];
  const first = { rollout: telling, turn: hits?.cells?.find(([rollout]) => rollout === telling)?.[1] ?? 0 };
  // The choice may be of a group that is still on its way.
  const cell = [key === group ? chosen : undefined, first].find(
    (one) => one && scored[0].credit[one.rollout]?.[one.turn],
  );
  const detail = useRef<HTMLDivElement>(null);
  const example = key === group && hits?.words && marks;
  const scrolledTo = useRef<string>(undefined);
  useEffect(() => {
    if (example && example !== scrolledTo.current) detail.current?.scrollIntoView({ block: 'nearest' });
    scrolledTo.current = example || scrolledTo.current;
  }, [example]);
  const explained = Math.min(chosenSide, scored.length - 1);
  const explaining = view.sides[explained];
  const editable =
    scored[explaining === 'logged' ? view.sides.findIndex((side) => side !== 'logged') : explained];
  const advantagesAt = ({ rollout, turn }: Cell): Record<string, string> => {
    const [a, b] = scored.map(({ credit }) => credit[rollout][turn].advantage);
    const [first, second] = view.sides.map((side) => sideTitle(side, session));
    return { [`A: ${first}`]: signed(a, 4), [`B: ${second}`]: signed(b, 4), 'B − A': signed(b - a, 4) };
  };
  const annotate = (at: Cell): Annotation => {
    const [marked, isHit] = [comparison?.flips.has(cellKey(at)), hit.has(cellKey(at))];
    return { marked, isHit, text: [marked && 'sign flips', isHit && 'has a hit'].filter(Boolean).join(', ') };
  };
  const { id, task = id, step } = scored[0].group;
  const fields = cell && scored[0].group.rollouts[cell.rollout].fields;
  const proof = (evidence?.fields ?? [])
    .map((name) => name.replace(/^log\./, ''))
    .flatMap((name) => (fields && Object.hasOwn(fields, name) ? `${name} = ${fields[name]}` : []));
  const followTask = (): void =>
    useInspect.setState({ filter: `task=${quoted(task)}`, steps: undefined, focus: undefined });

  return (
    <Marks value={hits?.words}>
      <Stack gap="xs">
        <Group gap="xs">
          <Text component="h3" size="sm" fw={600} truncate maw="min(20rem, 100%)">
            Group {id}
          </Text>
          <Hint size="sm" mr="auto" className="numeric" role="status" aria-label="Comparison">
            {comparison && verdict(comparison)}
          </Hint>
          {step !== undefined && !session.setup && (
            <SmallButton onClick={followTask}>Follow this task</SmallButton>
          )}
          {hasEdits(edits) && <SmallButton onClick={undoEdits}>Undo all edits</SmallButton>}
          <Select
            aria-label="Sort rollouts"
            options={Object.keys(ROLLOUT_SORTS)}
            value={sort}
            onChange={setSort}
          />
        </Group>
        <div className={layout.sides}>
          {SIDE_NAMES.map((name, index) => (
            <div key={name}>
              <SideControls session={session} index={index} side={sides[index]} other={sides[1 - index]} />
              {scored[index] && (
                <CreditMap
                  label={`Credit map ${name}`}
                  group={scored[index].group}
                  credit={scored[index].credit}
                  order={order}
                  flagged={flagged && new Set(flagged)}
                  hasPreviews={index === 0}
                  selected={cell}
                  onSelect={(next) => useInspect.setState({ group: key, cell: next, side: index })}
                  annotate={annotate}
                  marks={[
                    comparison?.flips.size ? '◥ sign flips' : [],
                    hit.size > 0 ? 'Underlined: a hit' : [],
                  ].flat()}
                  onCut={
                    view.sides[index] === 'logged'
                      ? undefined
                      : (rollout, episode, kept) => editRollout(key, rollout, { cuts: { [episode]: kept } })
                  }
                />
              )}
            </div>
          ))}
        </div>
        <Group gap="xs">
          <SegmentedControl
            aria-label="What to read"
            value={below}
            onChange={setBelow}
            data={[
              { value: 'turn', label: 'The chosen turn' },
              { value: 'pair', label: 'Best and worst' },
            ]}
          />
          {proof.length > 0 ? (
            <Text size="sm" role="status" aria-label="Fields" className="wraps">
              This rollout has {proof.join(', and ')}.
            </Text>
          ) : (
            <Hint>
              Choose a turn to read it or to change its reward. Drag the bar at the end of a row to cut it.
            </Hint>
          )}
        </Group>
        <div ref={detail}>
          {below === 'pair' && <BestAndWorst key={key} group={scored[0].group} />}
          {below === 'turn' && cell && (
            <TurnDetail
              group={scored[explained].group}
              credit={scored[explained].credit}
              cell={cell}
              options={explaining === 'logged' ? session.setup?.config.credit : explaining.credit}
            >
              {comparison && (
                <Facts
                  facts={advantagesAt(cell)}
                  direction="row"
                  wrap="wrap"
                  gap="0.25rem 1.25rem"
                  fw={600}
                />
              )}
              {editable && (
                <TurnEditor
                  key={`${key} ${cellKey(cell)}`}
                  group={key}
                  rollout={editable.group.rollouts[cell.rollout]}
                  cell={cell}
                />
              )}
              {editable && view.sides.includes('logged') && (
                <Hint>
                  Edits apply to {SIDE_NAMES[scored.indexOf(editable)]} alone, as{' '}
                  {SIDE_NAMES[view.sides.indexOf('logged')]} shows what was recorded.
                  {view.sides[0] === 'logged' &&
                    ' The diagnosis, the charts and the exports follow A, so choose an estimator there to see them change.'}
                </Hint>
              )}
            </TurnDetail>
          )}
        </div>
      </Stack>
    </Marks>
  );
}
