import { Fieldset, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SettingValue } from '../../../../core/settings';
import { adapterOptions } from '../../../../policies/tinker/options';
import { SchemaField } from '../../../components/settings/SettingField';
import { useLab } from '../../../shell/currentRun/store';
import { setOptions, usePretrained } from './session';

/** The rank is the command's, since a local server is started with room for it. */
const FIELDS = ['replyTokens', 'scoreCutReplies'] as const;

export default function PretrainedSetup(): ReactNode {
  const { options: next, working } = usePretrained();
  const options = useLab((lab) => lab.run.adapter?.options) ?? next;
  return (
    <Fieldset variant="unstyled" disabled={working !== undefined}>
      <Stack gap={10}>
        {FIELDS.map((name) => (
          <SchemaField<SettingValue>
            key={name}
            schema={adapterOptions.shape[name]}
            value={options[name]}
            onChange={(value) => setOptions({ ...options, [name]: value })}
          />
        ))}
      </Stack>
    </Fieldset>
  );
}
