import { Alert, Stack, Text } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { ESTIMATORS, type CreditOptions } from '../../../algorithms/advantages/options';
import { rolloutName, type Group, type GroupCredit } from '../../../core/rollout';
import { BoardView } from '../boards/BoardView';
import { Deferred } from '../Deferred';
import { signed } from '../format';
import { tokenReach } from '../tokens/colourings';
import { exclusionOf, locate, type Cell } from './cell';
import { Probabilities } from './Probabilities';
import { Transcript } from './Transcript';
import classes from './TurnDetail.module.css';

const Formula = lazy(() => import('./Formula'));
const TokenView = lazy(() => import('../tokens/TokenView'));
const LoggedTokens = lazy(() => import('./LoggedTokens'));
const BeliefChart = lazy(() => import('./BeliefChart'));

export interface TurnDetailProps {
  group: Group;
  credit: GroupCredit;
  cell: Cell;
  /** Absent when the advantages were logged without their working. */
  options?: CreditOptions;
  /** Goes under the formula. */
  children?: ReactNode;
}

/** One turn: how its credit was computed, what was said, and what the policy could have done instead. */
export function TurnDetail({ group, credit, cell, options, children }: TurnDetailProps): ReactNode {
  const { episode, index } = locate(group.rollouts[cell.rollout], cell.turn);
  const { decisions, written, board, logprobs } = episode.turns[index];
  const { byToken } = credit[cell.rollout][cell.turn];
  const instead =
    exclusionOf(group, cell) ??
    (options
      ? undefined
      : `The log gives this turn ${signed(credit[cell.rollout][cell.turn].advantage, 4)}, without its working.`);
  const hasBoard = episode.kind === 'solve' && board !== undefined;
  return (
    <section
      className={classes.detail}
      data-tokens={written !== undefined}
      data-roomy={!written && !hasBoard && !decisions}
      aria-label="The chosen turn"
    >
      {written && (
        <Deferred>
          <TokenView
            key={`${group.id} ${cell.rollout} ${cell.turn}`}
            rollout={group.rollouts[cell.rollout]}
            credit={credit}
            cell={cell}
          />
        </Deferred>
      )}
      <Stack gap="xs">
        <h3 className="card-title">
          {rolloutName(group.rollouts[cell.rollout], cell.rollout)}, turn {cell.turn + 1}
          {options && ` · ${ESTIMATORS[options.estimator].title}`}
        </h3>
        {episode.cut && (
          <Alert color="pink" p="xs" role="note">
            Cut at turn {cell.turn - index + episode.cut.turn + 1}: {episode.cut.reason}
          </Alert>
        )}
        {instead ? (
          <Text size="sm">{instead}</Text>
        ) : (
          <Deferred>
            <Formula group={group} credit={credit} cell={cell} options={options!} />
          </Deferred>
        )}
        {byToken && !written && !logprobs && (
          <Text size="xs" className="numeric" lineClamp={4}>
            By token: {byToken.map((own) => signed(own, 3)).join(', ')}
          </Text>
        )}
        {children}
      </Stack>
      {!written && (
        <Stack gap="xs">
          <Transcript
            key={`${group.id} ${cell.rollout}`}
            episode={episode}
            index={index}
            start={cell.turn - index}
          />
          {logprobs && logprobs.length > 0 && (
            <Deferred>
              <LoggedTokens
                key={`${group.id} ${group.step} ${cell.rollout} ${cell.turn} ${logprobs.length}`}
                turn={episode.turns[index]}
                byToken={byToken}
                reach={tokenReach(credit)}
              />
            </Deferred>
          )}
          {episode.potentials && (
            <Deferred>
              <BeliefChart episode={episode} />
            </Deferred>
          )}
        </Stack>
      )}
      {(hasBoard || decisions) && (
        <Stack gap="xs">
          {hasBoard && <BoardView environment={group.environment} episode={episode} turn={index} />}
          {decisions && <Probabilities decisions={decisions} />}
        </Stack>
      )}
    </section>
  );
}
