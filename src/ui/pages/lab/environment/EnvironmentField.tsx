import { Button, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconCode } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Hint } from '../../../components/blocks';
import { plural } from '../../../components/format';
import { useLab } from '../../../shell/currentRun/store';
import { EnvironmentDialog } from './EnvironmentDialog';
import { soundSourceOf, useEnvironmentAwaitsConsent } from './store';

/** Says which environment of the user's the run plays, and opens its dialog. */
export default function EnvironmentField(): ReactNode {
  const dataset = useLab((lab) => lab.run.dataset);
  // The dialog must show the very code that its button agrees to.
  const generation = useLab((lab) => lab.generation);
  const source = soundSourceOf(dataset);
  const awaitsConsent = useEnvironmentAwaitsConsent();
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <Stack gap={4}>
      <Button
        size="xs"
        variant={source && !awaitsConsent ? 'default' : 'filled'}
        leftSection={<IconCode size={15} />}
        onClick={open}
      >
        {awaitsConsent ? 'Review the environment' : 'Your environment'}
      </Button>
      <Hint className="wraps">
        {source
          ? `${'code' in source ? `The module ${dataset!.name}` : `The OpenEnv server at ${source.address}`}, for at most ${plural(source.turnLimit, 'turn')}.`
          : 'Write a module, or give the address of an OpenEnv server.'}
      </Hint>
      {isOpen && <EnvironmentDialog key={generation} source={source} onClose={close} />}
    </Stack>
  );
}
