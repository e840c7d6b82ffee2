import { Divider, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { canBeJudged } from '../../../../training/players/llmRun';
import { useLab } from '../../../shell/currentRun/store';
import { Select } from '../../../components/controls/Select';
import { ConnectionFields } from './ConnectionFields';
import { judgeOf, JUDGES, remember, useLlm } from './settings';
import { StoriesField } from './StoriesField';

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
          <Select
            label="Judge"
            description="The rules know a fixed bank of questions. A model takes any."
            inputWrapperOrder={['label', 'input', 'description']}
            options={JUDGES}
            value={judgedBy}
            onChange={(value) => useLlm.setState({ judgedBy: value })}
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
