import { Button, Group, Text } from '@mantine/core';
import { IconPlayerPlayFilled, IconX } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { OWN_ENVIRONMENT } from '../../../../envs/own/host';
import { ENVIRONMENTS } from '../../../../envs/registry';
import { canBeJudged, NO_CRITIC, withoutCritic } from '../../../../training/players/llmRun';
import { playsOwn } from '../../../../training/config/schema';
import { missingSignals } from '../../../../training/ownSignals';
import type { Run } from '../../../../training/run';
import { Callout, Card, Hint } from '../../../components/blocks';
import { useAnswer } from '../../../components/useAnswer';
import { Dashboard } from '../Dashboard';
import { Playback } from '../../../components/boards/Playback';
import { useLab } from '../../../shell/currentRun/store';
import { StoriesField } from '../llm/StoriesField';
import { Select } from '../../../components/controls/Select';
import { ResetButton } from '../Toolbar';
import { fits, trainedRuns } from './peers';
import { PlayTable } from './PlayTable';
import { leaveRound, playRound, useRound } from './round';
import { RoundResult } from './RoundResult';

/** So that the board replays the person, and not the peers. */
function ownRollout(run: Run): Run {
  const samples = run.samples.slice(-1).map((sample) => ({
    ...sample,
    group: { ...sample.group, rollouts: sample.group.rollouts.slice(0, 1) },
  }));
  return { ...run, samples };
}

/** The Lab with a person as its player. */
export default function PlayLab(): ReactNode {
  const run = useLab((lab) => lab.run);
  const { playing, question, failure } = useRound();
  const [chosen, setChosen] = useState('');
  // Without storage, the base policy is the only peer on offer.
  const { value: trained = [] } = useAnswer(trainedRuns, []);
  const { config } = run;
  const offered = trained.filter((peer) => fits(peer, config)).map(({ id, label }) => [id, label] as const);
  const peers = offered.some(([id]) => id === chosen) ? chosen : '';
  const latest = run.samples.at(-1);
  const isOwn = playsOwn(config);
  const { title, summary } = ENVIRONMENTS[config.environment];

  return (
    <>
      <Group gap="xs" role="group" aria-label="Play controls">
        <Button
          variant={playing ? 'default' : 'filled'}
          loading={playing && !question}
          leftSection={playing ? <IconX size={16} /> : <IconPlayerPlayFilled size={16} />}
          onClick={playing ? leaveRound : () => void playRound(peers)}
        >
          {playing ? 'Give up' : latest ? 'Play again' : 'Play'}
        </Button>
        {latest?.group.environment === OWN_ENVIRONMENT && !playing && (
          <Button variant="default" px="sm" onClick={() => void playRound(undefined, true)}>
            Same task again
          </Button>
        )}
        <ResetButton />
        <Select
          ml="auto"
          maw="min(100%, 26rem)"
          aria-label="Peers"
          display={playing || isOwn ? 'none' : undefined}
          options={[['', 'Peers: the untrained base policy'], ...offered]}
          value={peers}
          onChange={setChosen}
        />
      </Group>
      <Callout>{failure}</Callout>
      {missingSignals(run).map((text) => (
        <Callout key={text} color="yellow">
          {text}
        </Callout>
      ))}
      {question ? (
        <PlayTable question={question} tasks={config.sequence.tasks} isRaw={isOwn} />
      ) : latest ? (
        <>
          <RoundResult
            key={`${latest.update} ${latest.group.rollouts.length}`}
            sample={latest}
            options={config.credit}
          />
          <h2 className="card-title">All your rounds</h2>
          <Dashboard run={run} board={<Playback run={ownRollout(run)} live={false} />} />
        </>
      ) : (
        <Card title={title} p="lg" label="How to play">
          <Text size="sm" maw="44rem">
            {summary}
          </Text>
          <Hint size="sm" maw="44rem">
            Press Play. You get the text that a model would get, and reply by{' '}
            {isOwn
              ? 'typing. Play the same task again, and your tries are scored as a group.'
              : 'click, with the digit keys or by typing. A policy in training then plays the same tasks, and your turns are scored within that group.'}
            {withoutCritic(config) !== config && ` ${NO_CRITIC}`}
          </Hint>
          {canBeJudged(config) && <StoriesField />}
        </Card>
      )}
    </>
  );
}
