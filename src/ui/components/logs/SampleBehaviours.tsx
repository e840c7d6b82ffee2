import { Stack } from '@mantine/core';
import { proxy } from 'comlink';
import { useEffect, useState, type ReactNode } from 'react';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import type { Connection } from '../../../workers/connection';
import { openWorker } from '../../../workers/open';
import type * as InspectRole from '../../../workers/roles/inspect';
import { Behaviours } from './Behaviours';
import { GroupReader } from './GroupReader';
import { SAMPLES } from './samples';
import { useAnswer } from '../useAnswer';

const QUESTION = { side: DEFAULT_SCORING };

async function openSample({ api }: Connection<typeof InspectRole>): Promise<typeof api> {
  const read = await api.open(
    SAMPLES['reward-hack'].input,
    proxy(() => undefined),
  );
  if ('refusal' in read) throw new Error(`The sample could not be opened. ${read.refusal}`);
  return api;
}

/** The real sample's behaviours with an example of each, apart from whatever is open in Inspect. */
export function SampleBehaviours(): ReactNode {
  // Boxed, as the calls of a worker must not be taken for a promise or a function.
  const [{ opened }, setOpened] = useState<{ opened: ReturnType<typeof openSample> }>({
    opened: new Promise(() => undefined),
  });
  useEffect(() => {
    const worker = openWorker<typeof InspectRole>('inspect');
    setOpened({ opened: openSample(worker) });
    return worker.close;
  }, []);
  const [id, setId] = useState<string>();
  const insight = useAnswer(async () => (await opened).insight(QUESTION), [opened]);
  const example = useAnswer(async () => {
    const api = await opened;
    const evidence = id ? await api.evidence(QUESTION, id) : undefined;
    if (!evidence) return undefined;
    const [[key, [rollout]]] = evidence.rollouts;
    const [scored] = (await api.score(QUESTION, key, [QUESTION.side]))!;
    return { key, scored, rollout, words: (await api.hits(QUESTION, key, evidence.marks))?.words };
  }, [opened, id]).value;
  return (
    <Stack gap="xs">
      <Behaviours insight={insight} onRead={setId} />
      {example && (
        <GroupReader {...example} key={`${example.key} ${example.rollout}`} title="An example" isScrolledTo />
      )}
    </Stack>
  );
}
