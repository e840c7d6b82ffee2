import { Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { CreditOptions } from '../../../../algorithms/advantages/options';
import { mean } from '../../../../core/math';
import { rolloutReward } from '../../../../core/rollout';
import { OWN_ENVIRONMENT } from '../../../../envs/own/host';
import type { Sample } from '../../../../training/run';
import { Callout, Card } from '../../../components/blocks';
import { CreditMap } from '../../../components/credit/CreditMap';
import { TurnDetail } from '../../../components/credit/TurnDetail';
import { fixed, plural } from '../../../components/format';

/** The person's rollout is the first of its group. */
export function RoundResult({ sample, options }: { sample: Sample; options: CreditOptions }): ReactNode {
  const { group, credit, update } = sample;
  const [cell, setCell] = useState({ rollout: 0, turn: credit[0].length - 1 });
  const [own, ...others] = group.rollouts.map(rolloutReward);
  const peers = others.filter((reward) => reward !== null);
  const isOwn = group.environment === OWN_ENVIRONMENT;
  const whose = isOwn ? 'your' : "the policy's";
  if (own === null)
    return (
      <Callout>
        Round {update} is unscored. {group.rollouts[0].unscored}
      </Callout>
    );
  const tasks = group.rollouts[0].episodes.filter(({ kind }) => kind === 'solve');
  return (
    <Card gap="sm" label="Your result">
      <div>
        <h2 className="card-title">Round {update}</h2>
        <Text size="sm" role="status">
          {tasks.length === 1
            ? tasks[0].closing
            : `You solved ${tasks.filter(({ solved }) => solved).length} of ${tasks.length} tasks.`}{' '}
          Your reward is <b>{fixed(own)}</b>.{' '}
          {peers.length > 0 ? (
            <>
              On the same tasks, {whose} {plural(peers.length, isOwn ? 'other rollout' : 'rollout')} average
              {peers.length === 1 && 's'} <b>{fixed(mean(peers))}</b>.
            </>
          ) : (
            'Most estimators compare rollouts, so play the same task again.'
          )}{' '}
          Choose a turn to see how its credit was computed.
        </Text>
      </div>
      <CreditMap group={group} credit={credit} selected={cell} onSelect={setCell} />
      <TurnDetail group={group} credit={credit} cell={cell} options={options} />
    </Card>
  );
}
