import { Box, Button, Group, Progress, Text } from '@mantine/core';
import { IconCoins, IconMessage, IconPlayerPlayFilled, IconPlayerStopFilled } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { ratio } from '../../../../core/math';
import { tokensSpent } from '../../../../policies/llm/budget';
import {
  isFinished,
  isScored,
  plannedRollouts,
  rolloutsOf,
  spendingOf,
} from '../../../../training/players/llmRun';
import { Hint } from '../../../components/blocks';
import { useLab } from '../../../shell/currentRun/store';
import { plural, whole } from '../../../components/format';
import { useDialog } from '../../../components/useDialog';
import { SmallButton } from '../../../components/controls/buttons';
import { ResetButton } from '../Toolbar';
import { LimitsDialog } from './LimitsDialog';
import { PromptsDialog } from './PromptsDialog';
import { playedConfig, start, stop } from './session';
import { useLlm } from './settings';

export function LlmToolbar({ canStart }: { canStart: boolean }): ReactNode {
  const run = useLab((lab) => lab.run);
  const playing = useLab((lab) => lab.target !== null);
  const size = useLlm((settings) => settings.size);
  const [limits, prompts] = [useDialog(), useDialog()];

  const begun = run.samples.length > 0;
  const finished = begun && isFinished(run);
  const planned = plannedRollouts(playedConfig(run, size));
  const scored = rolloutsOf(run).filter(isScored).length;
  const spending = spendingOf(run);
  return (
    <Group gap="xs" role="group" aria-label="Run controls">
      <Button
        w="6.5rem"
        px={0}
        disabled={!playing && (finished || !canStart)}
        leftSection={playing ? <IconPlayerStopFilled size={16} /> : <IconPlayerPlayFilled size={16} />}
        onClick={playing ? stop : start}
      >
        {playing ? 'Stop' : begun && !finished ? 'Resume' : 'Start'}
      </Button>
      <ResetButton />
      <Box flex="1 1 20rem">
        <Group gap="0 0.5rem" justify="space-between" mb={4}>
          <Text size="xs" fw={600} role="status" aria-label="Run status">
            {playing ? 'Playing' : finished ? 'Finished' : begun ? 'Stopped' : 'Ready'}
          </Text>
          <Hint className="numeric">
            {scored}/{whole(planned)} rollouts · {plural(spending.requests, 'request')} ·{' '}
            {spending.unconfirmedTokens > 0 && 'up to '}
            {plural(tokensSpent(spending), 'token')}
          </Hint>
        </Group>
        <Progress size="sm" value={100 * ratio(scored, planned)} aria-label="Rollouts scored" />
      </Box>
      <SmallButton icon={IconCoins} onClick={limits.open}>
        Size and limits
      </SmallButton>
      <SmallButton icon={IconMessage} onClick={prompts.open}>
        Prompts
      </SmallButton>
      {limits.isOpen && <LimitsDialog onClose={limits.close} />}
      {prompts.isOpen && <PromptsDialog onClose={prompts.close} />}
    </Group>
  );
}
