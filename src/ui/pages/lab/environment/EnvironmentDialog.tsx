import { Button, Group, Modal, SegmentedControl, Stack, Text } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { InputError } from '../../../../core/errors';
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
import type { Calls } from '../../../../core/calls';
import { withWorkers } from '../../../../workers/open';
import { Callout } from '../../../components/blocks';
import { IDLE, startJob, type Job, type Work } from '../../../components/jobs/job';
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
  const [job, setJob] = useState<Job & { doing?: 'check' | 'use'; findings?: Finding[] }>(IDLE);
  useEffect(() => job.cancel, [job]);

  const edit = (changes: Partial<Draft>): void => {
    job.cancel();
    setJob(IDLE);
    setDraft({ ...draft, ...changes });
    const stored = useEnvironments.getState().draft;
    // Code that is replaced, and not edited, stays among the earlier ones.
    if (changes.code !== undefined && stored.code !== draft.code) agreeTo({ code: stored.code });
    keepDraft({ ...stored, ...changes });
  };

  const run = (doing: 'check' | 'use'): void => {
    job.cancel();
    let findings: Finding[] | undefined;
    const work: Work = (signal) =>
      withWorkers<Role>('environment', 1, signal, async ([api]) => {
        const dataset = await datasetFrom(draft, api);
        const chosen = sourceOf(dataset)!;
        if (doing === 'check') findings = await api.check(chosen);
        if (findings || signal.aborted) return;
        const isSame =
          source &&
          consentKey(source) === consentKey(chosen) &&
          ('code' in source || source.turnLimit === chosen.turnLimit);
        if (!isSame) setDataset(dataset);
        onClose();
      });
    startJob((next) => setJob({ ...next, findings, doing: next.running ? doing : undefined }), work);
  };

  const fields = { draft, readOnly: awaitsConsent, isShort: job.findings !== undefined, onEdit: edit };
  return (
    <Modal opened onClose={onClose} title="Your environment" size="xl">
      <Stack gap="xs">
        {awaitsConsent ? (
          <Callout color="yellow" title="This environment came with a file">
            {draft.kind === 'module'
              ? 'It has not been run. Read it first. It can reach neither the network, nor storage, nor your keys.'
              : 'The page has not connected to it. If you agree, the replies of the player are sent there when you play or fork.'}
            <Button display="block" mt={6} size="xs" onClick={() => agreeTo(source!)}>
              {draft.kind === 'module' ? 'Run this code' : 'Allow this address'}
            </Button>
          </Callout>
        ) : (
          <SegmentedControl
            aria-label="Kind of environment"
            data={KINDS}
            value={draft.kind}
            onChange={(kind) => edit({ kind: kind as Draft['kind'] })}
          />
        )}
        {draft.kind === 'module' ? <ModuleFields {...fields} /> : <ServerFields {...fields} />}
        <Callout>{job.error}</Callout>
        {job.findings && (
          <Stack component="ul" aria-label="Checks" gap={4} className="wraps">
            {job.findings.map(({ check, status, message }) => (
              <Text key={check} component="li" size="xs" c={COLOURS[status]}>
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
            loading={job.doing === 'check'}
            onClick={() => run('check')}
          >
            {draft.kind === 'module' ? 'Check' : 'Connect and check'}
          </Button>
          <Button disabled={awaitsConsent} loading={job.doing === 'use'} onClick={() => run('use')}>
            Use it
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
