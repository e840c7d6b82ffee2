import { Alert, Code, Text } from '@mantine/core';
import { useEffect, useMemo, type ReactNode } from 'react';
import { percent } from '../../../../core/format';
import { isOver } from '../../../../training/length';
import { serverConflicts, UNSCORED_SHARE, type AdapterRun } from '../../../../training/pretrained/run';
import { Callout, Empty } from '../../../components/blocks';
import { preloadCharts } from '../../../components/charts/Chart';
import { LinkButton } from '../../../components/controls/buttons';
import { inWords } from '../../../components/settings/words';
import { useLab } from '../../../shell/currentRun/store';
import { ConsentNotice } from '../ConsentNotice';
import { Dashboard } from '../Dashboard';
import { Toolbar } from '../Toolbar';
import { askForOffer, runToTrain, step, stop, train, usePretrained } from './session';

function HowToStart({ refusal }: { refusal?: string }): ReactNode {
  return (
    <Alert color="yellow" title="This needs the credit-lab command">
      {refusal ??
        'A page cannot reach a Tinker server by itself. Run this, and open the address that it prints.'}
      <Code block mt="xs" style={{ whiteSpace: 'pre-wrap' }}>
        credit-lab serve --model HuggingFaceTB/SmolLM2-135M-Instruct
      </Code>
      <Text size="xs" mt="xs">
        That starts SkyRL on this computer. Add <Code>--base-url</Code> to use a server that is running
        already.
      </Text>
    </Alert>
  );
}

function Unscored({ run }: { run: AdapterRun }): ReactNode {
  const share = run.history.at(-1)?.metrics[UNSCORED_SHARE];
  const cause = run.samples.at(-1)?.group.rollouts.find(({ unscored }) => unscored)?.unscored;
  if (!share) return null;
  return (
    <Callout color="yellow">
      {percent(share)} of the last update's rollouts were unscored, and so neither charted nor trained on.{' '}
      {cause}
    </Callout>
  );
}

/** The Lab with a pretrained model as its player. */
export default function PretrainedLab(): ReactNode {
  const { run: stored, target, failure, generation } = useLab();
  const { offer, refusal, options, working } = usePretrained();
  const run = useMemo(() => runToTrain(stored, { offer, options }), [stored, offer, options]);
  const { config, adapter } = run;

  useEffect(() => void askForOffer(), []);
  useEffect(preloadCharts, []);

  const [conflict] = serverConflicts(config);
  const obstacle =
    offer && offer.model !== adapter.model
      ? `This run trains ${adapter.model}, and the command was started with ${offer.model}. Start it with this run's model, or press Reset.`
      : conflict && inWords(`${conflict.path} ${conflict.message}.`);
  const status =
    working && (target === null ? 'Pausing' : isOver(config, adapter) ? 'Evaluating' : 'Training');
  const board = run.samples.length === 0 && (
    <Empty className="card">
      {working
        ? 'The server is playing the first batch. On a CPU this can take minutes.'
        : "The model's turns appear here after each update."}
    </Empty>
  );
  return (
    <>
      <Toolbar onServer={{ train, step, status, canTrain: Boolean(offer) && !obstacle }} />
      {offer && !obstacle && (
        <Text size="xs" mt={-4} mb={-4} className="wraps">
          <b>{adapter.model}</b>, with a LoRA adapter of rank {adapter.options.rank} on {offer.baseUrl}.{' '}
          {status === 'Pausing' && (
            <>
              It pauses when the work under way is done.{' '}
              <LinkButton onClick={stop}>Give that up, and stop now</LinkButton>
            </>
          )}
        </Text>
      )}
      {offer === null && <HowToStart refusal={refusal} />}
      <ConsentNotice config={config} />
      {(obstacle ?? failure) && (
        <Alert color="red" title={adapter.state ? 'Training stopped' : 'This run cannot start'}>
          {obstacle ?? inWords(failure!)}{' '}
          {!obstacle && adapter.state && `Train goes on from update ${adapter.update}.`}
        </Alert>
      )}
      <Unscored run={run} />
      <Dashboard key={generation} run={run} live={working !== undefined} board={board || undefined} />
    </>
  );
}
