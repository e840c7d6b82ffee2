import { Stack, Text } from '@mantine/core';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { rolloutName, type Rollout } from '../../../../core/rollout';
import {
  truthOf,
  USUAL_FORKS,
  usualRequests,
  type RolloutTruth,
} from '../../../../experiments/truth/runTruth';
import { NOTHING_SPENT, tokensSpent } from '../../../../policies/llm/budget';
import type { Run } from '../../../../training/run';
import { Callout, Empty, Hint } from '../../../components/blocks';
import { DataTable } from '../../../components/DataTable';
import { fixed, plural, whole } from '../../../components/format';
import { JobBar } from '../../../components/jobs/JobBar';
import { useLab } from '../../../shell/currentRun/store';
import { useResult } from '../../../shell/results/results';
import { EstimatorAgreement } from './EstimatorAgreement';
import { keyOfForks, readParts, startForking, stopForking, useForking } from './forking';
import { RolloutValue, verdictOf } from './RolloutValue';
import { useLlm } from './settings';

/** True credit for a remote model's run, from forks that the model plays. */
export default function TruthPanel({ run }: { run: Run }): ReactNode {
  const { prompts, temperature, limits } = useLlm();
  const { running, halt } = useForking();
  const isPlaying = useLab((lab) => lab.target !== null);
  const key = keyOfForks(run, { prompts, temperature });
  const { parts, isLoaded } = useResult(key);
  const [earlier, earlierKey] = [useDeferredValue(parts), useDeferredValue(key)];
  const settled = earlierKey === key ? earlier : parts;
  const { spending = NOTHING_SPENT, refusal } = readParts(run, parts);
  const truths = useMemo(() => truthOf(run, readParts(run, settled).forks), [run, settled]);
  const [chosenName, choose] = useState<string>();
  if (truths.length === 0)
    return (
      <Empty>
        Let the model play first. Its rollouts can then be forked here, to find the turn that lost.
      </Empty>
    );

  const hasForks = !refusal && truths.some(({ tried }) => tried.some((count) => count > 0));
  const isDone = hasForks && truths.every(({ doubt }) => doubt === undefined);
  const recordOf = ({ group, rollout }: RolloutTruth): Rollout => run.samples[group].group.rollouts[rollout];
  const titleOf = (truth: RolloutTruth): string =>
    `group ${truth.group + 1}, ${rolloutName(recordOf(truth), truth.rollout).toLowerCase()}`;
  const chosen =
    truths.find(({ name }) => name === chosenName) ??
    truths.find(({ isLoss, decisive }) => isLoss && decisive !== undefined) ??
    truths[0];
  const left = `${whole(Math.max(0, limits.maxRequests - spending.requests))} requests and ${whole(Math.max(0, limits.maxTokens - tokensSpent(spending)))} tokens`;

  return (
    <Stack gap="sm">
      <Hint size="sm">
        A fork replays a rollout up to a turn, and the model plays on from there. A turn's credit is the value
        after it minus the value before it. Forks go where the intervals leave doubt.
      </Hint>
      <JobBar
        job={{ running, cancel: stopForking }}
        action={hasForks ? 'Go on forking' : 'Find the turn that lost'}
        disabled={!running && (isPlaying || isDone || !isLoaded)}
        onStart={() => void startForking(run)}
      />
      <Text size="xs" className="numeric" role="status" aria-label="Fork spending">
        {spending.requests > 0 &&
          `${plural(spending.requests, 'request')} and ${whole(tokensSpent(spending))} tokens so far. `}
        {isDone
          ? 'No doubt is left that forks could settle.'
          : `It may spend at most ${left}, as set under Size and limits.`}{' '}
        {USUAL_FORKS} forks at every turn would take about {whole(usualRequests(truths))} requests.
      </Text>
      {!running && (refusal ?? halt) && (
        <Callout color={refusal ? 'red' : 'yellow'}>{halt ?? refusal}</Callout>
      )}
      {hasForks && (
        <>
          <RolloutValue name={titleOf(chosen)} rollout={recordOf(chosen)} truth={chosen} />
          <DataTable
            label="Decisive turns"
            head={['Rollout', 'Reward', 'Decisive turn, with its credit and 99.5% interval']}
            chosen={truths.indexOf(chosen)}
            onChoose={(row) => choose(truths[row].name)}
            rows={truths.map((truth) => [
              `G${titleOf(truth).slice(1)}`,
              fixed(truth.reward),
              verdictOf(truth),
            ])}
          />
          <EstimatorAgreement run={run} truths={truths} />
        </>
      )}
    </Stack>
  );
}
