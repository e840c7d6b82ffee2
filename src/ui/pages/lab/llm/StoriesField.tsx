import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { InputError, messageOf } from '../../../../core/errors';
import { decodeText } from '../../../../core/text';
import { MAX_STORY_FILE_CHARACTERS, readStories } from '../../../../logs/read/stories';
import { useKept } from '../kept';
import { setDataset } from '../../../shell/currentRun/changes';
import { useLab } from '../../../shell/currentRun/store';
import { plural } from '../../../components/format';
import { SmallButton, OpenFileButton } from '../../../components/controls/buttons';

/** Enough of a huge file for the reader to refuse it, at up to three bytes a character. */
const MOST_BYTES_READ = 4 * MAX_STORY_FILE_CHARACTERS;

async function textOf(file: File): Promise<string> {
  const isHuge = file.size > MOST_BYTES_READ;
  try {
    // The start of a huge file may end within a character, and is refused for its size whatever it holds.
    return isHuge ? await file.slice(0, MOST_BYTES_READ).text() : decodeText(await file.arrayBuffer());
  } catch (error) {
    throw new InputError(`Cannot open ${file.name}. ${messageOf(error)}`);
  }
}

/** Loads the user's own situation puzzles. A file that is refused changes nothing. */
export function StoriesField(): ReactNode {
  const dataset = useLab((lab) => lab.run.dataset);
  const [refusal, setRefusal] = useKept<string | undefined>('stories refusal', undefined);
  const stories = dataset?.environment === 'puzzles' && Array.isArray(dataset.content) && dataset.content;

  const load = async ([file]: File[]): Promise<void> => {
    try {
      setDataset(readStories(await textOf(file), file.name));
    } catch (error) {
      setRefusal(messageOf(error));
    }
  };

  return (
    <Stack gap={4} role="group" aria-label="Stories">
      <Group gap="xs">
        <OpenFileButton accept=".json,.jsonl" onFiles={load}>
          Load stories
        </OpenFileButton>
        {stories && <SmallButton onClick={() => setDataset(undefined)}>Use built-in</SmallButton>}
      </Group>
      <Text size="xs" c={refusal ? 'var(--bad)' : 'dimmed'} role="status" className="wraps">
        {refusal ??
          (stories
            ? `${plural(stories.length, 'puzzle')} from ${dataset.name}.`
            : "JSON in AR-Bench's format, with a surface and a bottom for each story.")}
      </Text>
    </Stack>
  );
}
