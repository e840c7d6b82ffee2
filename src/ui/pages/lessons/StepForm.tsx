import { Button, Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconEye, IconPlayerPlayFilled } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { refusalOf } from '../../../core/errors';
import { configure, valueAt, type Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { SeedsField } from '../../components/comparison/SeedsField';
import { SettingField } from '../../components/settings/SettingField';
import type { Step } from './format/lesson';
import { note, useWork } from './keeping/progress';
import classes from './Lessons.module.css';

interface Props {
  step: Step;
  workKey: string;
  /** The step's config with the learner's changes. */
  base?: Config;
  started: boolean;
  busy: boolean;
  onRun(): void;
}

/** The prediction, the controls and Run. */
export function StepForm({ step, workKey, base, started, busy, onRun }: Props): ReactNode {
  const { prediction, ran, changes, seeds = step.seeds } = useWork(workKey);
  const change = (next: Changes): void => {
    for (const variant of step.variants) configure(configure(base!, next), variant.changes);
    note(workKey, { changes: { ...changes, ...next } });
  };
  const cannotRun = !prediction || busy || (!base && started);
  const Icon = base ? IconPlayerPlayFilled : IconEye;
  return (
    <>
      <h2 className={classes.phase}>Predict</h2>
      <Radio.Group
        label={step.question}
        value={prediction ?? ''}
        onChange={(chosen) => !ran && note(workKey, { prediction: chosen })}
      >
        <Stack gap={8} mt={8}>
          {step.options.map(({ key, label }) => (
            <Radio
              key={key}
              value={key}
              label={label}
              disabled={ran && key !== prediction}
              className={classes.option}
            />
          ))}
        </Stack>
      </Radio.Group>
      {ran && (
        <Text size="xs" c="dimmed">
          A prediction stands once the step has been run.
        </Text>
      )}
      {base && (
        <>
          <h2 className={classes.phase}>Run</h2>
          <SimpleGrid cols={2} spacing="xs">
            {step.controls.map((path) => (
              <SettingField
                key={path}
                path={path}
                value={valueAt(base, path)}
                scope={changes}
                onChange={(value) => refusalOf(() => change({ [path]: value }))}
              />
            ))}
            {step.seeds > 1 && (
              <SeedsField value={seeds} onChange={(count) => note(workKey, { seeds: count })} />
            )}
          </SimpleGrid>
        </>
      )}
      {/* A button that is really disabled would drop the focus. */}
      <Button
        flex="none"
        variant={started ? 'default' : 'filled'}
        aria-disabled={cannotRun}
        data-disabled={cannotRun || undefined}
        leftSection={<Icon size={16} />}
        onClick={() => !cannotRun && onRun()}
      >
        {!base ? 'Show the answer' : started ? 'Run again' : 'Run'}
      </Button>
    </>
  );
}
