import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { ESTIMATORS, type CreditOptions } from '../../../algorithms/advantages/options';
import { rolloutName, type Group, type GroupCredit } from '../../../core/rollout';
import { Callout } from '../blocks';
import { BoardView } from '../boards/BoardView';
import { deferred } from '../Deferred';
import { signed } from '../format';
import { tokenReach } from '../tokens/colourings';
import { exclusionOf, locate, type Cell } from './cell';
import { Probabilities } from './Probabilities';
import { Transcript } from './Transcript';
import classes from './TurnDetail.module.css';

const Formula = deferred(() => import('./Formula'));
const TokenView = deferred(() => import('../tokens/TokenView'));
const LoggedTokens = deferred(() => import('./LoggedTokens'));
const BeliefChart = deferred(() => import('./BeliefChart'));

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
  const rollout = group.rollouts[cell.rollout];
  const { episode, index } = locate(rollout, cell.turn);
  const { decisions, written, board, logprobs } = episode.turns[index];
  const { advantage, byToken } = credit[cell.rollout][cell.turn];
  const instead =
    exclusionOf(group, cell) ??
    (!options && `The log gives this turn ${signed(advantage, 4)}, without its working.`);
  const hasBoard = episode.kind === 'solve' && board !== undefined;
  return (
    <section
      className={classes.detail}
      data-tokens={written !== undefined}
      data-roomy={!written && !hasBoard && !decisions}
      aria-label="The chosen turn"
    >
      {written && (
        <TokenView
          key={`${group.id} ${cell.rollout} ${cell.turn}`}
          rollout={rollout}
          credit={credit}
          cell={cell}
        />
      )}
      <Stack gap="xs">
        <h3 className="card-title">
          {rolloutName(rollout, cell.rollout)}, turn {cell.turn + 1}
          {options && ` · ${ESTIMATORS[options.estimator].title}`}
        </h3>
        {episode.cut && (
          <Callout color="pink" role="note">
            Cut at turn {cell.turn - index + episode.cut.turn + 1}: {episode.cut.reason}
          </Callout>
        )}
        {instead ? (
          <Text size="sm">{instead}</Text>
        ) : (
          <Formula group={group} credit={credit} cell={cell} options={options!} />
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
          <Transcript key={`${group.id} ${cell.rollout}`} rollout={rollout} turn={cell.turn} />
          {logprobs && logprobs.length > 0 && (
            <LoggedTokens
              key={`${group.id} ${group.step} ${cell.rollout} ${cell.turn} ${logprobs.length}`}
              turn={episode.turns[index]}
              byToken={byToken}
              reach={tokenReach(credit)}
            />
          )}
          {episode.potentials && <BeliefChart episode={episode} />}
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
