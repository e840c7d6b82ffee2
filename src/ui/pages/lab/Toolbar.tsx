import { Box, Button, Group, Progress, Text } from '@mantine/core';
import {
  IconGauge,
  IconLink,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  IconPlayerSkipForward,
  IconRestore,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { ratio } from '../../../core/math';
import { isOver, shareDone } from '../../../training/length';
import { Hint } from '../../components/blocks';
import { deferred } from '../../components/Deferred';
import { usePreferences } from '../../shell/preferences';
import { useAwaitsConsent } from '../../components/own/store';
import { whole } from '../../components/format';
import { useDialog } from '../../components/useDialog';
import { Select } from '../../components/controls/Select';
import { SmallButton } from '../../components/controls/buttons';
import { BackendBadge } from './BackendBadge';
import { reset, useLab, type Lab } from '../../shell/currentRun/store';
import { pause, step, train } from '../../shell/currentRun/training';

const ShareDialog = deferred(() => import('./share/ShareDialog'), null);

const PACES = [
  [0, 'Full speed'],
  [250, '4 a second'],
  [1000, '1 a second'],
  [3000, '1 in 3 seconds'],
] as const;

/** What differs when the weights are on a server. */
interface OnServer {
  train(): void;
  step(): void;
  canTrain: boolean;
  /** While the server works. */
  status?: string;
}

function isFinished({ run }: Lab): boolean {
  return run.after !== undefined && isOver(run.config, run.checkpoint ?? run.adapter);
}

function statusOf(lab: Lab): string {
  if (lab.run.player) return `Played by ${lab.run.player}`;
  if (lab.failure) return 'Stopped';
  if (lab.evaluating) return 'Evaluating';
  if (!lab.run.checkpoint && lab.player === 'trained') return 'Preparing';
  if (lab.target !== null) return 'Training';
  if (isFinished(lab)) return 'Finished';
  return lab.run.history.length > 0 ? 'Paused' : 'Ready';
}

/** Nothing for a run that is nearly over, where it would only flash by. */
function timeLeftOf({ run, target, updateTime = 0 }: Lab): string | undefined {
  const done = run.checkpoint?.update ?? 0;
  const last = Math.min(target ?? 0, ratio(done, shareDone(run.config, run.checkpoint)));
  const seconds = ((last - done) * updateTime) / 1000;
  if (seconds < 2) return undefined;
  return seconds < 90 ? `${whole(seconds)} s left` : `${whole(seconds / 60)} min left`;
}

function RunProgress({ status: given }: { status?: string }): ReactNode {
  const { config, adapter, checkpoint = adapter, player } = useLab((lab) => lab.run);
  const status = useLab((lab) => given ?? statusOf(lab));
  const timeLeft = useLab(timeLeftOf);
  const { update = 0, decisions = 0 } = checkpoint ?? {};
  const budget = config.maxTokens > 0 ? `/${whole(config.maxTokens)}` : '';
  return (
    <Box flex="1 1 11rem">
      <Group gap="xs" justify="space-between" mb={4} wrap="nowrap">
        <Text size="xs" fw={600} role="status" aria-label="Run status" truncate>
          {status}
        </Text>
        {!player && (
          <Hint className="numeric" truncate>
            update {config.maxTokens > 0 ? update : `${update}/${config.updates}`} ·{' '}
            {timeLeft ?? `${whole(decisions)}${budget} tokens`}
          </Hint>
        )}
      </Group>
      <Progress size="sm" value={100 * shareDone(config, checkpoint)} aria-label="Training progress" />
    </Box>
  );
}

export function ResetButton(): ReactNode {
  return (
    <Button variant="default" px="sm" leftSection={<IconRestore size={16} />} onClick={() => reset()}>
      Reset
    </Button>
  );
}

export function Toolbar({ onServer }: { onServer?: OnServer }): ReactNode {
  const running = useLab((lab) => lab.target !== null);
  const awaitsConsent = useAwaitsConsent(useLab((lab) => lab.run.config));
  const cannotTrain =
    useLab((lab) => isFinished(lab) || lab.run.player !== undefined) ||
    awaitsConsent ||
    onServer?.canTrain === false;
  const pace = usePreferences((preferences) => preferences.pace);
  const share = useDialog();
  return (
    <Group gap="xs" role="group" aria-label="Training controls">
      <Button
        w="6.5rem"
        px={0}
        disabled={cannotTrain && !running}
        leftSection={running ? <IconPlayerPauseFilled size={16} /> : <IconPlayerPlayFilled size={16} />}
        onClick={running ? pause : (onServer?.train ?? train)}
      >
        {running ? 'Pause' : 'Train'}
      </Button>
      <Button
        variant="default"
        px="sm"
        disabled={cannotTrain || running}
        leftSection={<IconPlayerSkipForward size={16} />}
        data-repeats
        onClick={onServer?.step ?? step}
      >
        Step
      </Button>
      <ResetButton />
      <RunProgress status={onServer?.status} />
      {!onServer && (
        <>
          <Select
            aria-label="Pace"
            leftSection={<IconGauge size={15} />}
            options={PACES}
            value={pace}
            onChange={(value) => usePreferences.setState({ pace: value })}
          />
          <BackendBadge />
          <SmallButton icon={IconLink} onClick={share.open}>
            Share
          </SmallButton>
        </>
      )}
      {share.isOpen && <ShareDialog onClose={share.close} />}
    </Group>
  );
}
