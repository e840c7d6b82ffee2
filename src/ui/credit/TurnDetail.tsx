import { Alert, Stack, Text } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { ESTIMATOR_CATALOG, type CreditOptions } from '../../algorithms/advantages/options';
import type { Group, GroupCredit } from '../../core/rollout';
import { BoardView } from '../boards/BoardView';
import { Deferred } from '../shared/Deferred';
import { locate, type Cell } from './cell';

const Formula = lazy(() => import('./Formula'));
const BeliefChart = lazy(() => import('../belief/BeliefChart'));

export interface TurnDetailProps {
  group: Group;
  credit: GroupCredit;
  cell: Cell;
  options: CreditOptions;
}

export function TurnDetail({ group, credit, cell, options }: TurnDetailProps): ReactNode {
  const { episode, index } = locate(group.rollouts[cell.rollout], cell.turn);
  const { observation, action } = episode.turns[index];
  return (
    <section className="chart-grid" aria-label="The chosen turn">
      <Stack gap="xs">
        {episode.cut && (
          <Alert color="pink" p="xs">
            Cut at turn {episode.cut.turn + 1}: {episode.cut.reason}
          </Alert>
        )}
        <Text size="sm">{ESTIMATOR_CATALOG[options.estimator].summary}</Text>
        <Deferred>
          <Formula credit={credit[cell.rollout][cell.turn]} />
        </Deferred>
        <p className="verbatim">{observation}</p>
        <p className="verbatim">{action}</p>
      </Stack>
      {episode.kind === 'solve' && (
        <BoardView environment={group.environment} episode={episode} turn={index} />
      )}
      {episode.potentials && (
        <Deferred>
          <BeliefChart episode={episode} />
        </Deferred>
      )}
    </section>
  );
}
