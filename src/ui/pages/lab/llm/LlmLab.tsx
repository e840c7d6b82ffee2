import { Text } from '@mantine/core';
import { useDeferredValue, useEffect, useMemo, type ReactNode } from 'react';
import {
  faultsOf,
  NO_CRITIC,
  withoutCritic,
  NOT_TRAINED,
  spendingOf,
} from '../../../../training/players/llmRun';
import { playsOwn } from '../../../../training/config/schema';
import { missingSignals } from '../../../../training/ownSignals';
import type { Setup } from '../../../../rollouts/spec';
import { Callout, Empty } from '../../../components/blocks';
import { preloadCharts } from '../../../components/charts/Chart';
import { useAnswer } from '../../../components/useAnswer';
import { Dashboard } from '../Dashboard';
import { useLab } from '../../../shell/currentRun/store';
import { plural, whole } from '../../../components/format';
import { useEnvironmentAwaitsConsent } from '../environment/store';
import { LiveBoard } from './LiveBoard';
import { LlmToolbar } from './LlmToolbar';
import { inWorker, playedConfig, useSession } from './session';
import { judgeOf, useLlm } from './settings';

/** The most requests that the run can take, or the reason it cannot be played. Neither while it is being worked out. */
function useBound(setup: Setup, judged: boolean): { requests?: number; refusal?: string } {
  const awaitsConsent = useEnvironmentAwaitsConsent();
  // The worker's answer changes once the environment is agreed to.
  const question = useMemo(() => ({ setup, judged, awaitsConsent }), [setup, judged, awaitsConsent]);
  const { value, error, pending } = useAnswer(
    () => inWorker((api) => api.requestBound(question.setup, question.judged)),
    [question],
  );
  return pending ? {} : error ? { refusal: error } : { requests: value };
}

function Faults({ refusal }: { refusal?: string }): ReactNode {
  const run = useLab((lab) => lab.run);
  const { halt, retry, warnings } = useSession();
  const faults = faultsOf(run);
  // The run itself shows these, so they outlast a reload.
  const missing = useMemo(() => missingSignals(run), [run]);
  const isPlaying = useLab((lab) => lab.target !== null);
  const notes = new Set([...warnings, ...(isPlaying ? [] : missing), retry ?? []].flat());
  const lines = [
    ...faults.map(({ message, rollouts }) => `${message} This left ${plural(rollouts, 'rollout')} unscored.`),
    ...[refusal ?? halt ?? []].flat().filter((reason) => !faults.some(({ message }) => message === reason)),
  ];
  const begun = run.samples.length > 0;
  const serious = faults.length > 0 || !(begun || (playsOwn(run.config) && !run.dataset));
  return (
    <>
      {lines.length > 0 && (
        <Callout color={serious ? 'red' : 'yellow'}>
          {lines.map((line) => (
            <div key={line}>{line}</div>
          ))}
          {faults.length > 0 && (
            <Text size="xs" mt={4}>
              Unscored rollouts stay out of every baseline. All turns so far are kept, and Resume goes on from
              them.
            </Text>
          )}
        </Callout>
      )}
      {[...notes].map((text) => (
        <Callout key={text} color="yellow">
          {text}
        </Callout>
      ))}
    </>
  );
}

const FIRST_STEPS = (
  <Empty className="card">
    Give your server and model in the setup, test the connection, then press Start. The model's turns appear
    here as they arrive.
  </Empty>
);

function LiveDashboard(): ReactNode {
  const run = useDeferredValue(useLab((lab) => lab.run));
  const playing = useLab((lab) => lab.target !== null);
  const update = useSession((session) => session.update);
  // A blank run has no player yet, and must not get the small policy's charts and tabs.
  const shown = useMemo(() => ({ player: 'Remote LLM', ...run }), [run]);
  const samples = run.samples.filter((sample) => sample.update === update);
  const board = playing ? (
    <LiveBoard samples={samples} />
  ) : run.samples.length === 0 ? (
    FIRST_STEPS
  ) : undefined;
  useEffect(preloadCharts, []);
  return <Dashboard run={shown} live={playing} board={board} />;
}

/** The Lab with a remote model as its player. */
export default function LlmLab(): ReactNode {
  const { config, dataset, player } = useLab((lab) => lab.run);
  const estimated = useLab((lab) => spendingOf(lab.run).estimatedReplies > 0);
  const generation = useLab((lab) => lab.generation);
  const { size, limits } = useLlm();
  const judged = useLlm((settings) => judgeOf(settings, config) !== undefined);
  const setup = useMemo(
    () => ({ config: playedConfig({ config, player }, size), dataset }),
    [config, player, size, dataset],
  );
  const { requests, refusal } = useBound(setup, judged);
  return (
    <>
      <LlmToolbar canStart={requests !== undefined} />
      <Text size="xs" mt={-4} mb={-4}>
        <b>{NOT_TRAINED}</b> At most {requests === undefined ? '…' : whole(requests)} requests, plus retries;
        the budget stops the run at {whole(limits.maxRequests)} requests or {whole(limits.maxTokens)} tokens.
        {withoutCritic(config) !== config && ` ${NO_CRITIC}`}
        {estimated &&
          ' The server reported no token counts, so they are estimated from the length of the text.'}
      </Text>
      <Faults refusal={refusal} />
      <LiveDashboard key={generation} />
    </>
  );
}
