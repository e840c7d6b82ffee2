import { Stack } from '@mantine/core';
import { proxy } from 'comlink';
import { useState, type ReactNode } from 'react';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import type { Calls } from '../../../core/calls';
import { openWorker } from '../../../workers/open';
import type * as InspectRole from '../../../workers/roles/inspect';
import { Behaviours } from './Behaviours';
import { GroupReader } from './GroupReader';
import { SAMPLES } from './samples';
import { useAnswer } from '../useAnswer';

const QUESTION = { side: DEFAULT_SCORING };

async function openSample(signal: AbortSignal): Promise<Calls<typeof InspectRole>> {
  const { api, close } = openWorker<typeof InspectRole>('inspect');
  signal.addEventListener('abort', close);
  const read = await api.open(
    SAMPLES['reward-hack'].input,
    proxy(() => undefined),
  );
  if ('refusal' in read) throw new Error(`The sample could not be opened. ${read.refusal}`);
  return api;
}

/** The real sample's behaviours with an example of each, apart from whatever is open in Inspect. */
export default function SampleBehaviours(): ReactNode {
  const { value: api, error } = useAnswer((signal) => openSample(signal), []);
  const [id, setId] = useState<string>();
  const insight = useAnswer(async () => api?.insight(QUESTION), [api]);
  const example = useAnswer(async () => {
    const evidence = api && id ? await api.evidence(QUESTION, id) : undefined;
    if (!api || !evidence) return undefined;
    const [[key, [rollout]]] = evidence.rollouts;
    const [scored] = (await api.score(QUESTION, key, [QUESTION.side]))!;
    return { key, scored, rollout, words: (await api.hits(QUESTION, key, evidence.marks))?.words };
  }, [api, id]).value;
  return (
    <Stack gap="xs">
      <Behaviours insight={api ? insight : { error, pending: !error }} onRead={setId} />
      {example && (
        <GroupReader {...example} key={`${example.key} ${example.rollout}`} title="An example" isScrolledTo />
      )}
    </Stack>
  );
}
