import { SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { truncationOptions } from '../../../algorithms/truncation/registry';
import type { SettingValue } from '../../../core/settings';
import { Deferred } from '../../components/Deferred';
import { SettingField } from '../../components/settings/SettingField';
import { useCutSettings } from './cuts';
import { useInspect } from './store';

const CodeEditor = lazy(() => import('../../components/own/CodeEditor'));

/** What counts as a win, and what as a stall. */
export function CutControls(): ReactNode {
  const settings = useCutSettings();
  const win = useInspect((state) => state.win);
  const change = (key: 'counting' | 'similarity', value: SettingValue): string | undefined => {
    const { data, error } = truncationOptions.safeParse({ [key]: value });
    if (error) return `truncation.${key} ${error.issues[0].message}.`;
    useCutSettings.setState({ [key]: data[key] });
  };
  return (
    <Stack component="section" className="card" gap="xs" aria-label="Wins and stalls">
      <TextInput
        size="xs"
        label="A win is"
        placeholder="A success, or type a filter: reward>=1"
        spellCheck={false}
        autoCapitalize="off"
        value={win ?? ''}
        onChange={(event) => useInspect.setState({ win: event.currentTarget.value })}
      />
      <SimpleGrid cols={2} spacing="xs">
        {(['counting', 'similarity'] as const).map((key) => (
          <SettingField
            key={key}
            path={`truncation.${key}`}
            value={settings[key]}
            onChange={(value) => change(key, value)}
          />
        ))}
      </SimpleGrid>
      <Switch
        size="xs"
        label="Use my own stall rule"
        checked={settings.usesCode}
        onChange={(event) => useCutSettings.setState({ usesCode: event.currentTarget.checked })}
      />
      {settings.usesCode && (
        <div style={{ height: '13rem' }}>
          <Deferred>
            <CodeEditor
              label="Your stall rule"
              code={settings.code}
              readOnly={false}
              onChange={(code) => useCutSettings.setState({ code })}
            />
          </Deferred>
        </div>
      )}
    </Stack>
  );
}
