import { Divider, NativeSelect, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { canBeJudged } from '../../../../training/players/llmRun';
import { useLab } from '../../../shell/currentRun/store';
import { ConnectionFields } from './ConnectionFields';
import { judgeOf, JUDGES, remember, useLlm, type LlmSettings } from './settings';
import { StoriesField } from './StoriesField';

const JUDGE_CHOICES = Object.entries(JUDGES).map(([value, label]) => ({ value, label }));

export default function LlmSetup(): ReactNode {
  const settings = useLlm();
  const config = useLab((lab) => lab.run.config);
  const { policy, judgedBy } = settings;
  const judge = judgeOf(settings, config);
  const sharesServer = judgedBy === 'same-server';
  return (
    <Stack gap={6}>
      <ConnectionFields
        label="The model that plays"
        connection={policy}
        onChange={(changed) => useLlm.setState({ policy: changed })}
        onProven={() => remember({ policy })}
      />
      {canBeJudged(config) && (
        <>
          <NativeSelect
            size="xs"
            label="Judge"
            description="The rules know a fixed bank of questions. A model takes any."
            inputWrapperOrder={['label', 'input', 'description']}
            data={JUDGE_CHOICES}
            value={judgedBy}
            onChange={(event) =>
              useLlm.setState({ judgedBy: event.currentTarget.value as LlmSettings['judgedBy'] })
            }
          />
          {judge && (
            <ConnectionFields
              label="The model that judges"
              connection={judge}
              modelOnly={sharesServer}
              onChange={(changed) =>
                useLlm.setState({
                  judge: sharesServer ? { ...settings.judge, model: changed.model } : changed,
                })
              }
              onProven={() => remember({ judge: settings.judge })}
            />
          )}
          <StoriesField />
        </>
      )}
      <Divider />
    </Stack>
  );
}
