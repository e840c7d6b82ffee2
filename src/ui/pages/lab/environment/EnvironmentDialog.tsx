import { Alert, Button, Group, Modal, SegmentedControl, Stack, Text } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { InputError, messageOf } from '../../../../core/errors';
import type { Dataset } from '../../../../envs/contract';
import type { Finding } from '../../../../envs/own/check';
import {
  consentKey,
  datasetOf,
  LONGEST_CODE,
  MOST_TURNS,
  sourceOf,
  type Source,
} from '../../../../envs/own/host';
import { readServerAddress } from '../../../../envs/own/openEnv';
import type { Calls } from '../../../../workers/connection';
import { withWorkers } from '../../../../workers/open';
import { setDataset } from '../../../shell/currentRun/changes';
import { askForLocalAccess } from '../llm/session';
import { ModuleFields, ServerFields } from './fields';
import { agreeTo, keepDraft, useEnvironmentAwaitsConsent, useEnvironments, type Draft } from './store';

type Role = typeof import('../../../../workers/roles/environment');

const KINDS = [
  { value: 'module', label: 'A module' },
  { value: 'server', label: 'An OpenEnv server' },
];
const COLOURS = { passed: undefined, warning: undefined, failed: 'var(--bad)', 'not checked': 'dimmed' };

/** Pressing a button with these fields on screen is the visitor's agreement to them. */
async function datasetFrom({ kind, code, address, turnLimit }: Draft, api: Calls<Role>): Promise<Dataset> {
  if (kind === 'module') {
    if (code.length > LONGEST_CODE) throw new InputError('A module may have at most a million characters.');
    agreeTo({ code });
    const { name = 'unnamed', turnLimit: own } = await api.describe(code);
    return datasetOf(name, { code, turnLimit: own });
  }
  const source = { address: readServerAddress(address), turnLimit: Number(turnLimit) };
  if (!Number.isInteger(source.turnLimit) || source.turnLimit < 1 || source.turnLimit > MOST_TURNS)
    throw new InputError(`The turn limit must be a whole number from 1 to ${MOST_TURNS}.`);
  agreeTo(source);
  await askForLocalAccess({ baseUrl: source.address.replace(/^ws/, 'http') });
  return datasetOf(new URL(source.address).host, source);
}

function draftOf(source?: Source): Draft {
  const { draft } = useEnvironments.getState();
  if (!source) return draft;
  return 'code' in source
    ? { ...draft, kind: 'module', code: source.code }
    : { ...draft, ...source, kind: 'server' };
}

/** Edits, checks and chooses the run's environment. One that came with a file can only be read, until the visitor agrees. */
export function EnvironmentDialog({ source, onClose }: { source?: Source; onClose(): void }): ReactNode {
  const awaitsConsent = useEnvironmentAwaitsConsent();
  const [draft, setDraft] = useState(() => draftOf(source));
  const [outcome, setOutcome] = useState<{ doing?: 'check' | 'use'; findings?: Finding[]; refusal?: string }>(
    {},
  );
  const job = useRef<AbortController>(undefined);
  useEffect(() => () => job.current?.abort(), []);

  const edit = (changes: Partial<Draft>): void => {
    job.current?.abort();
    setOutcome({});
    setDraft({ ...draft, ...changes });
    const stored = useEnvironments.getState().draft;
    // Code that is replaced, and not edited, stays among the earlier ones.
    if (changes.code !== undefined && stored.code !== draft.code) agreeTo({ code: stored.code });
    keepDraft({ ...stored, ...changes });
  };

  const run = (doing: 'check' | 'use'): void => {
    job.current?.abort();
    const { signal } = (job.current = new AbortController());
    setOutcome({ doing });
    withWorkers<Role>('environment', 1, signal, async ([api]) => {
      const dataset = await datasetFrom(draft, api);
      const chosen = sourceOf(dataset)!;
      const findings = doing === 'check' ? await api.check(chosen) : undefined;
      if (signal.aborted) return;
      if (findings) return setOutcome({ findings });
      const isSame =
        source &&
        consentKey(source) === consentKey(chosen) &&
        ('code' in source || source.turnLimit === chosen.turnLimit);
      if (!isSame) setDataset(dataset);
      onClose();
    }).catch((error) => signal.aborted || setOutcome({ refusal: messageOf(error) }));
  };

  const fields = { draft, readOnly: awaitsConsent, onEdit: edit };
  return (
    <Modal opened onClose={onClose} title="Your environment" size="xl">
      <Stack gap="xs">
        {awaitsConsent ? (
          <Alert color="yellow" p="xs" title="This environment came with a file">
            {draft.kind === 'module'
              ? 'It has not been run. Read it first. It can reach neither the network, nor storage, nor your keys.'
              : 'The page has not connected to it. If you agree, the replies of the player are sent there when you play or fork.'}
            <Button display="block" mt={6} size="xs" onClick={() => agreeTo(source!)}>
              {draft.kind === 'module' ? 'Run this code' : 'Allow this address'}
            </Button>
          </Alert>
        ) : (
          <SegmentedControl
            size="xs"
            aria-label="Kind of environment"
            data={KINDS}
            value={draft.kind}
            onChange={(kind) => edit({ kind: kind as Draft['kind'] })}
          />
        )}
        {draft.kind === 'module' ? (
          <ModuleFields {...fields} isShort={outcome.findings !== undefined} />
        ) : (
          <ServerFields {...fields} />
        )}
        {outcome.refusal && (
          <Alert color="red" p="xs" style={{ overflowWrap: 'anywhere' }}>
            {outcome.refusal}
          </Alert>
        )}
        {outcome.findings && (
          <Stack component="ul" aria-label="Checks" gap={4} m={0} p={0} style={{ listStyle: 'none' }}>
            {outcome.findings.map(({ check, status, message }) => (
              <Text
                key={check}
                component="li"
                size="xs"
                c={COLOURS[status]}
                style={{ overflowWrap: 'anywhere' }}
              >
                <b>
                  {check}: {status}.
                </b>{' '}
                {message}
              </Text>
            ))}
          </Stack>
        )}
        <Group gap="xs" justify="end">
          <Button
            variant="default"
            disabled={awaitsConsent}
            loading={outcome.doing === 'check'}
            onClick={() => run('check')}
          >
            {draft.kind === 'module' ? 'Check' : 'Connect and check'}
          </Button>
          <Button disabled={awaitsConsent} loading={outcome.doing === 'use'} onClick={() => run('use')}>
            Use it
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
