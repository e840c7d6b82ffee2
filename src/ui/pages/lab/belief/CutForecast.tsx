import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { percent, whole } from '../../../../core/format';
import { expectsGain, FORECAST_RULE } from '../../../../experiments/beliefs/forecast';
import type { Setup } from '../../../../rollouts/spec';
import { standingWorker } from '../../../../workers/open';
import { Hint } from '../../../components/blocks';
import { DataTable } from '../../../components/DataTable';
import { useAnswer } from '../../../components/useAnswer';

const worker = standingWorker<typeof import('../../../../workers/roles/frozen')>('frozen');

/** What the base policy says of T3 at the run's own settings. It needs no training. */
export function CutForecast({ config, dataset }: Setup): ReactNode {
  const { value, error, pending } = useAnswer(
    () => worker().api.cuts({ config, dataset }),
    [config, dataset],
  );
  const numbers = pending || error ? undefined : value;
  const outlook = numbers && (expectsGain(numbers) ? 'Probably.' : 'Probably not.');
  return (
    <Stack gap={4} maw="44rem">
      <Text size="sm" fw={600} role="status" aria-label="Will T3 help?">
        Will T3 help? {pending ? 'Playing the base policy…' : (error ?? outlook)}
      </Text>
      <DataTable
        label="What T3 would cut"
        head={['Rollouts that T3 would cut', 'Of those, winners if left uncut', 'Tokens after a cut']}
        rows={[
          numbers
            ? [
                `${whole(numbers.cut)} of ${whole(numbers.rollouts)}`,
                numbers.cut > 0 ? percent(numbers.winsAfterCut) : '–',
                percent(numbers.tokensAfterCut),
              ]
            : ['–', '–', '–'],
        ]}
      />
      <Hint>{FORECAST_RULE} This is a rule of thumb, and it sees only the base policy.</Hint>
    </Stack>
  );
}
