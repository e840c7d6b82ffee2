import { Alert, Anchor, Code, Group, List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../../../core/errors';
import { QUESTION_LIMITS, type QuestionSet } from '../../../../envs/search/questionSet';
import type { Dataset } from '../../../../envs/contract';
import type { Run } from '../../../../training/run';
import { openWorker } from '../../../../workers/open';
import { Callout, Hint } from '../../../components/blocks';
import { onNewRun } from '../../../shell/currentRun/store';
import { notify } from '../../../shell/notices';
import { plural, whole } from '../../../components/format';
import { setDataset } from '../../../shell/currentRun/changes';
import { SmallButton, OpenFileButton } from '../../../components/controls/buttons';

const EXAMPLE = `{"question": "Which moons orbit Mars?", "answers": ["Phobos", ["Deimos", "Mars II"]]}
{"title": "Phobos", "text": "The larger of the two moons of Mars."}
{"title": "Deimos", "text": "The outer moon of Mars."}`;

interface Loading {
  busy?: boolean;
  /** Question files that wait for their corpus. */
  waiting?: File[];
  error?: string;
  /** What was found in making this dataset. */
  report?: { dataset: Dataset; reach: string; warnings: string[] };
}

/** Outside the panel, which unmounts when another tab opens or a new run begins. */
const useLoading = create<Loading>(() => ({}));

// A file's refusal is about the run that it was meant for.
onNewRun(() => useLoading.setState({ error: undefined }));

async function load(files: File[]): Promise<void> {
  useLoading.setState({ busy: true, error: undefined });
  const { api, close } = openWorker<typeof import('../../../../workers/roles/questions')>('questions');
  try {
    const loaded = await api.readQuestions(files);
    if (!loaded) return useLoading.setState({ waiting: files });
    const name = files.map((file) => file.name).join(' and ');
    const dataset = { environment: 'search', name, content: loaded.content };
    useLoading.setState({ report: { dataset, reach: loaded.reach, warnings: loaded.warnings } }, true);
    setDataset(dataset);
    const remark = loaded.warnings.length > 0 ? ' See the warnings under “Questions”.' : '';
    notify({
      topic: 'tasks',
      tone: remark ? 'warning' : 'info',
      text: `Loaded ${name}. ${loaded.reach}${remark}`,
    });
  } catch (error) {
    useLoading.setState({ error: messageOf(error) });
  } finally {
    useLoading.setState({ busy: false });
    close();
  }
}

function Picker({ label, after = [] }: { label: string; after?: File[] }): ReactNode {
  const busy = useLoading((loading) => loading.busy);
  const pick = (files: File[]): void => {
    if (after.length === 0) useLoading.setState({ waiting: undefined });
    void load([...after, ...files]);
  };
  return (
    <OpenFileButton multiple variant="filled" loading={busy} onFiles={pick}>
      {label}
    </OpenFileButton>
  );
}

function Source({ dataset }: { dataset?: Dataset }): ReactNode {
  if (!dataset)
    return (
      <Text size="sm">
        The agent searches the named entities of WordNet 3.1, © 2011 Princeton University (
        <Anchor href="wordnet-license.txt" target="_blank" inherit underline="always">
          licence
        </Anchor>
        ). Load your own questions to start a new run on them.
      </Text>
    );
  // A run file's dataset is checked only when it is played.
  const { questions = [], passages = [] } = (dataset.content ?? {}) as Partial<QuestionSet>;
  const heldOut = questions.filter(({ split }) => split === 'test').length;
  return (
    <Text size="sm" role="status" aria-label="Loaded questions">
      <b>{dataset.name}</b>: {plural(questions.length, 'question')} ({whole(heldOut)} held out) and{' '}
      {plural(passages.length, 'passage')}.
    </Text>
  );
}

export default function QuestionsPanel({ run }: { run: Run }): ReactNode {
  const { waiting, error, report } = useLoading();
  const dataset = run.dataset?.environment === 'search' ? run.dataset : undefined;
  const { reach, warnings = [] } = report && report.dataset === dataset ? report : {};
  return (
    <Stack gap="sm" maw="48rem" className="wraps">
      <Source dataset={dataset} />
      {reach && <Text size="sm">{reach}</Text>}
      <Group gap="xs">
        <Picker label="Load questions" />
        {dataset && <SmallButton onClick={() => setDataset(undefined)}>Back to WordNet</SmallButton>}
      </Group>
      {waiting && (
        <Alert p="xs">
          <Group gap="xs">
            There are no passages to search in {waiting.map((file) => file.name).join(' or ')}.
            <Picker label="Add a corpus file" after={waiting} />
          </Group>
        </Alert>
      )}
      <Callout>{error}</Callout>
      {warnings.length > 0 && (
        <Callout color="yellow">
          <List size="sm" listStyleType="none" p={0}>
            {warnings.map((warning, index) => (
              <List.Item key={index}>{warning}</List.Item>
            ))}
          </List>
        </Callout>
      )}
      <Hint size="sm">
        A QAMPARI file loads as it is. Mintaka, QUEST and WebQSP files also need a corpus file of passages. Or
        write one question or passage a line, as below. Files stay on this device, and may hold up to{' '}
        {QUESTION_LIMITS.bytes / 1e6} MB, {whole(QUESTION_LIMITS.questions)} questions and{' '}
        {whole(QUESTION_LIMITS.passages)} passages.
      </Hint>
      <Code block style={{ whiteSpace: 'pre-wrap' }}>
        {EXAMPLE}
      </Code>
    </Stack>
  );
}
