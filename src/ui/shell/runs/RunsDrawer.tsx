import { Drawer, Group, Stack } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors';
import { decodeText } from '../../../core/text';
import { hasResults, type Run } from '../../../training/run';
import { checkRunFileSize, readRunFile } from '../../../training/runFile';
import { Callout, Empty, Hint } from '../../components/blocks';
import { forgetResult, keyOfRun } from '../results/results';
import { currentRoute, goTo } from '../route';
import { beginRun, reset, updateRun, useLab } from '../currentRun/store';
import { train } from '../currentRun/training';
import { SmallButton, OpenFileButton } from '../../components/controls/buttons';
import { savedRun, saveNow } from './autosave';
import { database, deleteRun, type RunEntry } from './database';
import { downloadRun } from './downloadRun';
import { RunRow } from './RunRow';
import { useLiveQuery } from './useLiveQuery';

const newestFirst = (): Promise<RunEntry[]> => database.runs.orderBy('savedAt').reverse().toArray();

export default function RunsDrawer({ onClose }: { onClose(): void }): ReactNode {
  const { rows: entries, unavailable } = useLiveQuery(newestFirst);
  const [problem, setProblem] = useState<string>();
  const currentId = useLab((lab) => lab.id);
  const hasRun = useLab((lab) => hasResults(lab.run));

  const currentName = entries?.find(({ id }) => id === currentId)?.name;

  useEffect(() => void saveNow(), []);

  const attempt = (work: () => Promise<unknown>): void => {
    setProblem(undefined);
    work().catch((error) => setProblem(messageOf(error)));
  };
  const showLab = (): void => {
    if (currentRoute().page !== 'lab') goTo('lab');
    onClose();
  };
  const put = (run: Run, id?: string): number => {
    useLab.setState({ player: 'trained' });
    return beginRun(run, id);
  };
  const open = async (id: string, resume: boolean): Promise<void> => {
    if (id !== currentId) put(await savedRun(id), id);
    if (resume) train();
    showLab();
  };
  const openFile = async (file: File): Promise<void> => {
    checkRunFileSize(file.size);
    // Touching the run has it saved in this browser too.
    updateRun(put(await readRunFile(decodeText(await file.arrayBuffer()))), (run) => ({ ...run }));
    showLab();
  };
  const remove = async (id: string): Promise<void> => {
    if (id === currentId) reset();
    await saveNow();
    await forgetResult(keyOfRun(id));
    await deleteRun(id);
  };

  return (
    <Drawer opened onClose={onClose} position="right" title="Saved runs">
      <Stack gap="sm">
        <Hint size="sm">
          Runs save themselves in this browser. A run file takes one to another browser or to the command
          line.
        </Hint>
        <Group gap="xs">
          <OpenFileButton label="Run file" accept=".json" onFiles={([file]) => attempt(() => openFile(file))}>
            Open a run file
          </OpenFileButton>
          <SmallButton
            icon={IconDownload}
            disabled={!hasRun}
            onClick={() => attempt(() => downloadRun(useLab.getState().run, currentName))}
          >
            Download current run
          </SmallButton>
        </Group>
        {unavailable && (
          <Callout color="yellow">
            This browser's storage is not available, so runs are not saved. Run files still work.
          </Callout>
        )}
        <Callout>{problem}</Callout>
        {entries?.length === 0 && (
          <Empty>No runs yet. Press Train in the Lab, and the run appears here.</Empty>
        )}
        <Stack component="ul" gap="xs">
          {entries?.map((entry) => (
            <RunRow
              key={entry.id}
              entry={entry}
              isCurrent={entry.id === currentId}
              onOpen={(resume) => attempt(() => open(entry.id, resume))}
              onRename={(name) => attempt(() => database.runs.update(entry.id, { name }))}
              onDownload={() => attempt(async () => downloadRun(await savedRun(entry.id, false), entry.name))}
              onDelete={() => attempt(() => remove(entry.id))}
            />
          ))}
        </Stack>
      </Stack>
    </Drawer>
  );
}
