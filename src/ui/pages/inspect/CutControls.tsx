import { SimpleGrid, Switch, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ZodType } from 'zod';
import type { TruncationOptions } from '../../../algorithms/truncation/options';
import { truncationOptions } from '../../../algorithms/truncation/registry';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import { Card } from '../../components/blocks';
import { CodeBox } from '../../components/own/OwnEditor';
import { SchemaField } from '../../components/settings/SettingField';
import firstRule from '../../../../examples/stall.mjs?raw';
import { keptStore } from '../../components/storage';
import { useInspect } from './store';

/** What the Cuts tab asks. A stall rule is only ever typed here, never taken from a link or a file, so it needs no consent. */

interface CutSettings extends Pick<TruncationOptions, 'counting' | 'similarity'> {
  code: string;
  usesCode: boolean;
}

const { counting, similarity } = DEFAULT_SCORING.truncation;

export const useCutSettings = keptStore<CutSettings>('localStorage', 'cuts', {
  counting,
  similarity,
  code: firstRule,
  usesCode: false,
});

/** What counts as a win, and what as a stall. */
export function CutControls(): ReactNode {
  const settings = useCutSettings();
  const win = useInspect((state) => state.win);
  return (
    <Card label="Wins and stalls">
      <TextInput
        label="A win is"
        placeholder="A success, or type a filter: reward>=1"
        spellCheck={false}
        autoCapitalize="off"
        value={win ?? ''}
        onChange={(event) => useInspect.setState({ win: event.currentTarget.value })}
      />
      <SimpleGrid cols={2} spacing="xs">
        {(['counting', 'similarity'] as const).map((key) => (
          <SchemaField
            key={key}
            schema={truncationOptions.shape[key] as ZodType}
            value={settings[key]}
            onChange={(value) => useCutSettings.setState({ [key]: value })}
          />
        ))}
      </SimpleGrid>
      <Switch
        label="Use my own stall rule"
        checked={settings.usesCode}
        onChange={(event) => useCutSettings.setState({ usesCode: event.currentTarget.checked })}
      />
      {settings.usesCode && (
        <CodeBox
          label="Your stall rule"
          height="13rem"
          code={settings.code}
          onChange={(code) => useCutSettings.setState({ code })}
        />
      )}
    </Card>
  );
}
