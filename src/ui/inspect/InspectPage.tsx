import { Alert, Button, Group, Progress, Text, VisuallyHidden } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useEffect, useState, type ReactNode } from 'react';
import { useLab } from '../lab/store';
import { FieldPicker } from './FieldPicker';
import { openDropped } from './files';
import { useHandoff } from './handoff';
import classes from './Inspect.module.css';
import { openLabRun } from './sources';
import { useInspect } from './store';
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
  if (!loading) return null;
  return (
    <Group className="card" role="status" aria-label="Opening">
      <Text size="sm">Opening {loading.name}…</Text>
      <Progress
        flex={1}
        aria-label="Progress"
        value={100 * (loading.share || 1)}
        color={loading.share ? undefined : 'gray'}
        animated
      />
      <Button size="compact-sm" variant="default" onClick={loading.cancel}>
        Cancel
      </Button>
    </Group>
  );
}

function Failure(): ReactNode {
  const failure = useInspect((state) => state.failure);
  if (!failure) return null;
  const { name, input, refusal, fields } = failure;
  return (
    <>
      <Alert
        color="red"
        title={`${name} could not be opened`}
        withCloseButton
        closeButtonLabel="Dismiss"
        onClose={() => useInspect.setState({ failure: undefined })}
      >
        {refusal.replace(/ \(--reward[^)]*\)/g, '')}
      </Alert>
      {fields.length > 0 && input !== 'sample' && 'files' in input && (
        <section className="card" aria-label="Fields">
          <FieldPicker name={name} files={input.files} fields={fields} columns={input.columns ?? {}} />
        </section>
      )}
    </>
  );
}

export default function InspectPage(): ReactNode {
  const session = useInspect((state) => state.session);
  const dropping = useDropping();
  const { sample, cell } = useHandoff();
  useEffect(() => {
    if (!sample) return;
    useHandoff.setState({}, true);
    openLabRun(useLab.getState().run, sample, cell);
  }, [sample, cell]);

  return (
    <div className={`page ${classes.stack}`}>
      <VisuallyHidden component="h1">Inspect</VisuallyHidden>
      <Loading />
      <Failure />
      {session ? <Workbench key={session.id} session={session} /> : <Welcome />}
      {dropping && <div className={classes.dropping}>Drop to open</div>}
    </div>
  );
}
