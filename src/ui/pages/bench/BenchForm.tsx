import { Button, CopyButton, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { IconLink } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { SETTINGS, valueAt } from '../../../training/config/edit';
import { writeLink } from '../../../training/config/link';
import { PROBE_PRESETS } from '../../../training/presets/probes';
import { compareFrom } from '../../shell/handoff';
import { SettingField } from '../../components/settings/SettingField';
import { OwnEditor } from '../../components/own/OwnEditor';
import { keep, useIsAllowed } from '../../components/own/store';
import { download, fileStem } from '../../components/download';
import { nameIn } from '../../components/own/templates';
import { Select } from '../../components/controls/Select';
import { SmallButton } from '../../components/controls/buttons';
import { benchAddress, changeBench, chooseProbe, useBench } from './store';

interface Props {
  pending?: boolean;
  /** The code has run on the scorecard's batches too, and not only on the group that is shown. */
  isScored: boolean;
  error?: string;
}

export function BenchForm({ pending, isScored, error }: Props): ReactNode {
  const { config } = useBench();
  const { code } = config.credit;
  const isAllowed = useIsAllowed(code);
  const isNarrow = useMediaQuery('(max-width: 48em)');
  const [tooLong, setTooLong] = useState<string>();
  const dials = [...SETTINGS].filter(([path]) => path.startsWith(`${config.environment}.`));
  const fault = tooLong ?? error;
  const leaveFor = (go: () => void) => (): void => {
    keep(code);
    go();
  };
  const secondary = { size: 'xs', variant: 'default', disabled: !isAllowed };
  return (
    <Stack gap="xs">
      <SimpleGrid cols={{ base: 3, sm: dials.length + 1 }} spacing="xs">
        <Select label="Probe" options={PROBE_PRESETS} value={config.preset} onChange={chooseProbe} />
        {dials.map(([path, setting]) => (
          <div key={path} title={setting.help}>
            <SettingField
              path={path}
              setting={{ ...setting, help: '' }}
              value={valueAt(config, path)}
              onChange={(value) => changeBench({ [path]: value })}
            />
          </div>
        ))}
      </SimpleGrid>
      <OwnEditor
        code={code}
        height={isNarrow ? '18rem' : `max(16rem, 100dvh - ${isAllowed ? 17.5 : 25}rem)`}
        onChange={(typed) => setTooLong(changeBench({ 'credit.code': typed }))}
      />
      <Text
        size="xs"
        mih="2lh"
        c={fault ? 'var(--bad)' : 'dimmed'}
        role="status"
        aria-label="Your estimator's status"
      >
        {fault ??
          (!isAllowed
            ? 'Not run.'
            : pending
              ? 'Scoring…'
              : isScored
                ? 'It runs. The map and the scorecard follow as you type.'
                : 'It has scored one group. The scorecard tries it on more.')}
      </Text>
      <Group gap={6}>
        <Button
          size="xs"
          disabled={!isAllowed}
          onClick={leaveFor(() => (location.hash = `/lab?${writeLink({ config, hidden: [] })}`))}
        >
          Train it in the Lab
        </Button>
        <Button {...secondary} onClick={leaveFor(() => compareFrom(config))}>
          Compare it
        </Button>
        <CopyButton value={`${location.origin}${location.pathname}${benchAddress(config)}`}>
          {({ copied, copy }) => (
            <SmallButton icon={IconLink} onClick={copy}>
              {copied ? 'Copied' : 'Copy link'}
            </SmallButton>
          )}
        </CopyButton>
        <Button {...secondary} onClick={() => download(`${fileStem(nameIn(code))}.mjs`, code)}>
          Download
        </Button>
      </Group>
    </Stack>
  );
}
