import { Alert, Button, Group, Modal, Progress, Stack, Text, VisuallyHidden } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useEffect, useState, type ReactNode } from 'react';
import { useLab } from '../../shell/currentRun/store';
import { useAddress } from './address';
import { FieldPicker, isLog, withoutFlags } from './FieldPicker';
import { openDropped } from './files';
import { useHandoff } from '../../shell/handoff';
import classes from './Inspect.module.css';
import { MeansView } from './MeansView';
import { openLabRun } from './sources';
import { useInspect, useProgress } from './store';
import { Welcome } from './Welcome';
import { Workbench } from './Workbench';

/** Makes the whole window a drop target, and says whether files are being held over it. */
function useDropping(): boolean {
  const [dropping, setDropping] = useState(false);
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;
  useWindowEvent('dragover', (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    setDropping(true);
  });
  useWindowEvent('dragleave', (event) => event.relatedTarget === null && setDropping(false));
  useWindowEvent('drop', (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    setDropping(false);
    void openDropped(event.dataTransfer!);
  });
  return dropping;
}

function Loading(): ReactNode {
  const loading = useInspect((state) => state.loading);
  const share = useProgress();
  if (!loading) return null;
  return (
    <Group className="card" role="status" aria-label="Opening">
      <Text size="sm">
        {loading.isShown
          ? `Still reading ${loading.name}. Below is only its start.`
          : loading.waits
            ? 'Reading the followed logs, or waiting for their first step…'
            : `Opening ${loading.name}…`}
      </Text>
      <Progress
        flex={1}
        aria-label="Progress"
        value={100 * share}

        transitionDuration={0}
      />
      <Button size="compact-sm" variant="default" onClick={loading.cancel}>
        {loading.isShown ? 'Stop here' : 'Cancel'}
      </Button>
    </Group>
  );
}

function Failure(): ReactNode {
  const failure = useInspect((state) => state.failure);
  if (!failure) return null;
  const { name, input, refusal, fields, isOther } = failure;
  return (
    <>
      <Alert
        color="red"
        title={`${name} could not be opened`}
        withCloseButton
        closeButtonLabel="Dismiss"
        onClose={() => useInspect.setState({ failure: undefined })}
      >
        {withoutFlags(refusal)}
      </Alert>
      {fields.length > 0 && isLog(input) && (
        <section className="card" aria-label="Fields">
          <FieldPicker
            name={name}
            input={input}
            fields={fields}
            columns={input.columns ?? {}}
            isOther={isOther}
          />
        </section>
      )}
    </>
  );
}

function Discarding(): ReactNode {
  const discarding = useInspect((state) => state.discarding);
  const close = (): void => useInspect.setState({ discarding: undefined });
  const goOn = (): void => {
    close();
    discarding?.();
  };
  return (
    <Modal opened={discarding !== undefined} onClose={close} title="Discard your edits?">
      <Text size="sm">
        You have changed rewards or cuts in the open log. To keep them, export it as JSONL first.
      </Text>
      <Group justify="flex-end" mt="md">
        <Button variant="default" data-autofocus onClick={close}>
          Keep editing
        </Button>
        <Button onClick={goOn}>Discard the edits</Button>
      </Group>
    </Modal>
  );
}

export default function InspectPage(): ReactNode {
  const session = useInspect((state) => state.session);
  const dropping = useDropping();
  useAddress();
  const { sample, cell } = useHandoff();
  useEffect(() => {
    if (!sample) return;
    useHandoff.setState({}, true);
    openLabRun(useLab.getState().run, sample, cell);
  }, [sample, cell]);

  return (
    <Stack className="page" maw="100rem" pt="sm" gap="xs">
      <VisuallyHidden component="h1">Inspect</VisuallyHidden>
      <Loading />
      <Failure />
      <Discarding />
      {!session && <Welcome />}
      {session?.means && <MeansView session={session} means={session.means} />}
      {session && !session.means && <Workbench key={session.id} session={session} />}
      {dropping && <div className={classes.dropping}>Drop to open</div>}
    </Stack>
  );
}
