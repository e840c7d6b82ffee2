import { Autocomplete, Loader, PasswordInput, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { readConnection, readServer, type Connection } from '../../../../policies/llm/connection';
import { LIST_TIMEOUT } from '../../../../policies/llm/limits';
import { PROVIDERS } from '../../../../policies/llm/providers';
import { Hint } from '../../../components/blocks';
import { plural } from '../../../components/format';
import { Select } from '../../../components/controls/Select';
import { SmallButton } from '../../../components/controls/buttons';
import { Elapsed } from './Elapsed';
import { askForLocalAccess, inWorker } from './session';
import { blankConnection, useLlm } from './settings';
import { useProbe, type Probe } from './useProbe';

const MODELS_SHOWN = 50;

interface Props {
  label: string;
  connection: Connection;
  onChange(connection: Connection): void;
  /** The server answered a test. */
  onProven(): void;
  /** The server is set elsewhere. */
  modelOnly?: boolean;
}

export function ConnectionFields({ label, connection, onChange, onProven, modelOnly }: Props): ReactNode {
  const { provider, baseUrl, key, model } = connection;
  const [listed, setListed] = useState<{ baseUrl: string; models: string[] }>();
  const limits = useLlm((settings) => settings.limits);
  const { busy, result, start, cancel } = useProbe<'list' | 'test'>(JSON.stringify(connection));

  const list: Probe = async (id, cancelled) => {
    await askForLocalAccess(readServer(connection), cancelled);
    const models = await inWorker((api) => api.listModels(id, connection));
    setListed({ baseUrl, models });
    return `The server has ${plural(models.length, 'model')}. Choose under Model, or type a name.`;
  };
  const test: Probe = async (id, cancelled) => {
    await askForLocalAccess(readConnection(connection), cancelled);
    const report = await inWorker((api) => api.testConnection(id, connection, limits));
    onProven();
    return report;
  };
  const probeButton = (kind: 'list' | 'test', label: string, probe: Probe): ReactNode => (
    <SmallButton
      px={0}
      leftSection={busy?.kind === kind && <Loader size={12} aria-hidden />}
      onClick={() => (busy?.kind === kind ? cancel() : start(kind, probe))}
    >
      {busy?.kind === kind ? 'Cancel' : label}
    </SmallButton>
  );

  const plain = { size: 'xs', autoComplete: 'off', spellCheck: false, autoCapitalize: 'none' };
  return (
    <Stack gap={6} role="group" aria-label={label}>
      {!modelOnly && (
        <>
          <Select
            label="Provider"
            options={PROVIDERS}
            value={provider}
            onChange={(value) => onChange(blankConnection(value))}
          />
          <TextInput
            {...plain}
            label="Address"
            inputMode="url"
            placeholder="http://localhost:8000/v1"
            value={baseUrl}
            onChange={(event) => onChange({ ...connection, baseUrl: event.currentTarget.value })}
          />
          <PasswordInput
            {...plain}
            label="API key"
            placeholder={PROVIDERS[provider].needsKey ? undefined : 'If the server wants one'}
            description="Kept in memory, and sent to this address only."
            inputWrapperOrder={['label', 'input', 'description']}
            value={key}
            onChange={(event) => onChange({ ...connection, key: event.currentTarget.value })}
          />
        </>
      )}
      <Autocomplete
        {...plain}
        label={modelOnly ? "Judge's model" : 'Model'}
        data={listed?.baseUrl === baseUrl ? listed.models : []}
        limit={MODELS_SHOWN}
        value={model}
        onChange={(name) => onChange({ ...connection, model: name })}
      />
      <SimpleGrid cols={2} spacing="xs" mt={2}>
        {probeButton('list', 'List models', list)}
        {probeButton('test', 'Test connection', test)}
      </SimpleGrid>
      {busy && (
        <Hint>
          <Elapsed since={busy.since} timeout={busy.kind === 'list' ? LIST_TIMEOUT : limits.timeout} />
        </Hint>
      )}
      <Text size="xs" role="status" c={result?.failed ? 'var(--bad)' : 'var(--good)'} className="wraps">
        {result?.text}
      </Text>
    </Stack>
  );
}
