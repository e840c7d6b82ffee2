import { Button, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { SAME_WITHIN } from '../../analysis/diagnosis/findings';
import type { Scored, Side } from '../../analysis/inspect/inspector';
import { cellKey, type Cell } from '../credit/cell';
import { CreditMap, type Annotation } from '../credit/CreditMap';
import { TurnDetail } from '../credit/TurnDetail';
import { plural, signed } from '../shared/format';
import { compare, ROLLOUT_SORTS, rolloutOrder, type Comparison } from './comparison';
import classes from './Inspect.module.css';
import { SIDE_NAMES, SideControls, sideTitle } from './SideControls';
import { editRollout, hasEdits, undoEdits, useInspect, type Session } from './store';
import { TurnEditor } from './TurnEditor';

/** One group under each side, as the worker last answered. */
export interface View {
  index: number;
  sides: Side[];
  scored: Scored[];
}

function verdict({ flips, silenced, turns, largestGap }: Comparison): string {
  if (largestGap <= SAME_WITHIN) return 'A and B agree on every turn.';
  const oneSided = silenced > 0 ? `, and ${silenced} more are 0 on one side only` : '';
  return `The sign flips on ${flips.size} of ${plural(turns, 'turn')}${oneSided}. Largest difference: ${Number(largestGap.toPrecision(3))}.`;
}

interface Props {
  session: Session;
  view: View;
  /** The rollouts of the chosen finding. */
  flagged?: Set<number>;
}

/** The credit map under one scoring or two, and the chosen turn below. */
export function GroupView({ session, view, flagged }: Props): ReactNode {
  const { sides, edits, group, cell: chosen, side: chosenSide } = useInspect();
  const [sort, setSort] = useState('Log order');
  const { scored } = view;
  const comparison = scored.length > 1 ? compare(scored[0], scored[1]) : undefined;
  const order = rolloutOrder(scored[0], sort);
  // The choice may be of a group that is still on its way.
  const cell =
    view.index === group && chosen && scored[0].credit[chosen.rollout]?.[chosen.turn] ? chosen : undefined;
  const explained = Math.min(chosenSide, scored.length - 1);
  const explaining = view.sides[explained];
  const editable =
    scored[explaining === 'logged' ? view.sides.findIndex((side) => side !== 'logged') : explained];
  const advantageAt = (side: number, { rollout, turn }: Cell): number =>
    scored[side].credit[rollout][turn].advantage;
  const annotate = (at: Cell): Annotation =>
    comparison?.flips.has(cellKey(at)) ? { marked: true, text: 'sign flips' } : {};

  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Text component="h3" size="sm" fw={600} truncate maw="min(20rem, 100%)">
          Group {scored[0].group.id}
        </Text>
        <Text size="sm" c="dimmed" mr="auto" className="numeric" role="status" aria-label="Comparison">
          {comparison && verdict(comparison)}
        </Text>
        {hasEdits(edits) && (
          <Button size="xs" variant="default" onClick={undoEdits}>
            Undo all edits
          </Button>
        )}
        <NativeSelect
          size="xs"
          aria-label="Sort rollouts"
          data={Object.keys(ROLLOUT_SORTS)}
          value={sort}
          onChange={(event) => setSort(event.currentTarget.value)}
        />
      </Group>
      <div className={classes.sides}>
        {SIDE_NAMES.map((name, index) => (
          <div key={name}>
            <SideControls session={session} index={index} side={sides[index]} other={sides[1 - index]} />
            {scored[index] && (
              <CreditMap
                label={`Credit map ${name}`}
                group={scored[index].group}
                credit={scored[index].credit}
                order={order}
                flagged={flagged}
                selected={cell}
                onSelect={(next) => useInspect.setState({ cell: next, side: index })}
                annotate={annotate}
                marks={comparison?.flips.size ? ['◥ sign flips'] : []}
                onCut={
                  view.sides[index] === 'logged'
                    ? undefined
                    : (rollout, episode, kept) => editRollout(rollout, { cuts: { [episode]: kept } })
                }
              />
            )}
          </div>
        ))}
      </div>
      {cell ? (
        <TurnDetail
          group={scored[explained].group}
          credit={scored[explained].credit}
          cell={cell}
          options={explaining === 'logged' ? session.setup?.config.credit : explaining.credit}
        >
          {comparison && (
            <dl className={`numeric ${classes.pair}`}>
              {view.sides.map((side, index) => (
                <div key={index}>
                  <dt>
                    {SIDE_NAMES[index]}: {sideTitle(side, session)}
                  </dt>
                  <dd>{signed(advantageAt(index, cell), 4)}</dd>
                </div>
              ))}
              <div>
                <dt>B − A</dt>
                <dd>{signed(advantageAt(1, cell) - advantageAt(0, cell), 4)}</dd>
              </div>
            </dl>
          )}
          {editable && (
            <TurnEditor
              key={`${group} ${cellKey(cell)}`}
              rollout={editable.group.rollouts[cell.rollout]}
              cell={cell}
            />
          )}
        </TurnDetail>
      ) : (
        <Text size="sm" c="dimmed">
          Choose a turn to see its transcript and formula, or to change its reward. Drag the bar at the end of
          a row to cut it.
        </Text>
      )}
    </Stack>
  );
}
