import { Button, Group, Modal, Text } from '@mantine/core';
import { IconCode } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { OwnEditor } from './OwnEditor';
import { draft, keep, useIsAllowed } from './store';
import { nameIn } from './templates';

interface Props {
  code: string;
  /** Returns the reason if the code is refused. */
  onChange(code: string): string | undefined;
}

/** Opens the estimator in a dialog. What is typed there takes effect when it is used, and stays as the draft otherwise. */
export function OwnButton({ code, onChange }: Props): ReactNode {
  const [edited, setEdited] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const [isAllowed, mayBeUsed] = [useIsAllowed(code), useIsAllowed(edited ?? '')];
  const close = (): void => {
    if (edited && edited !== code && mayBeUsed) keep(edited);
    setEdited(undefined);
    setRefusal(undefined);
  };
  const use = (): void => {
    const refused = onChange(edited!);
    if (refused) setRefusal(refused);
    else close();
  };
  return (
    <>
      <Button
        size="xs"
        variant={isAllowed ? 'default' : 'filled'}
        leftSection={<IconCode size={15} />}
        onClick={() => setEdited(code || draft())}
      >
        {isAllowed ? `Edit ${code ? nameIn(code) : 'your estimator'}` : 'Read the code'}
      </Button>
      <Modal opened={edited !== undefined} onClose={close} title="Your estimator" size="xl">
        <OwnEditor code={edited ?? ''} height="min(26rem, 55dvh)" onChange={setEdited} />
        <Group mt="sm" justify="space-between">
          <Text size="xs" c={refusal ? 'var(--bad)' : 'dimmed'} flex={1}>
            {refusal ?? 'On the Bench, the credit map and the scorecard follow as you type.'}
          </Text>
          <Button disabled={!mayBeUsed} onClick={use}>
            Use it
          </Button>
        </Group>
      </Modal>
    </>
  );
}
