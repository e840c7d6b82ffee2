import {
  Autocomplete,
  Button,
  NativeSelect,
  PasswordInput,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../core/errors';
import { titlesOf } from '../../core/settings';
import { readConnection, readServer, type Connection } from '../../policies/llm/connection';
import { PROVIDERS, type ProviderName } from '../../policies/llm/providers';
import { plural } from '../shared/format';
import { askForLocalAccess, inWorker } from './session';
import { blankConnection, useLlm } from './settings';

const PROVIDER_CHOICES = Object.entries(titlesOf(PROVIDERS)).map(([value, label]) => ({ value, label }));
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
  const [busy, setBusy] = useState<'list' | 'test'>();
  // A result belongs to the values it was got with.
  const [result, setResult] = useState<{ of: string; text: string; failed: boolean }>();
  const values = JSON.stringify(connection);

  const attempt = async (kind: typeof busy, work: () => Promise<string>): Promise<void> => {
    setBusy(kind);
    setResult(undefined);
    try {
      setResult({ of: values, text: await work(), failed: false });
    } catch (error) {
      setResult({ of: values, text: messageOf(error), failed: true });
    }
    setBusy(undefined);
  };
  const list = async (): Promise<string> => {
    await askForLocalAccess(readServer(connection));
    const models = await inWorker((api) => api.listModels(connection));
    setListed({ baseUrl, models });
    return `The server has ${plural(models.length, 'model')}. Choose under Model, or type a name.`;
  };
  const test = async (): Promise<string> => {
    await askForLocalAccess(readConnection(connection));
    const report = await inWorker((api) => api.testConnection(connection, useLlm.getState().limits));
    onProven();
    return report;
  };

  const plain = { size: 'xs', autoComplete: 'off', spellCheck: false, autoCapitalize: 'none' };
  return (
    <Stack gap={6} role="group" aria-label={label}>
      {!modelOnly && (
        <>
          <NativeSelect
            size="xs"
            label="Provider"
            data={PROVIDER_CHOICES}
            value={provider}
            onChange={(event) => onChange(blankConnection(event.currentTarget.value as ProviderName))}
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
        <Button
          size="xs"
          px={0}
          variant="default"
          loading={busy === 'list'}
          onClick={() => void attempt('list', list)}
        >
          List models
        </Button>
        <Button
          size="xs"
          px={0}
          variant="default"
          loading={busy === 'test'}
          onClick={() => void attempt('test', test)}
        >
          Test connection
        </Button>
      </SimpleGrid>
      <Text
        size="xs"
        role="status"
        c={result?.failed ? 'var(--bad)' : 'var(--good)'}
        style={{ overflowWrap: 'anywhere' }}
      >
        {result?.of === values && result.text}
      </Text>
    </Stack>
  );
}
