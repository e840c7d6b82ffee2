import { Button, Group, Radio, SimpleGrid, Stack } from '@mantine/core';
import { IconEye, IconPlayerPlayFilled, type Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { refusalOf } from '../../../core/errors';
import { configure, valueAt, type Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { Hint } from '../../components/blocks';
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
  /** Absent if the step has no recording. */
  onShowRecording?(): void;
}

interface ActionProps {
  icon: Icon;
  isMain: boolean;
  isOff: boolean;
  onPress(): void;
  children: string;
}

/** A button that is really disabled would drop the focus. */
function Action({ icon: Icon, isMain, isOff, onPress, children }: ActionProps): ReactNode {
  return (
    <Button
      variant={isMain ? 'filled' : 'default'}
      aria-disabled={isOff}
      data-disabled={isOff || undefined}
      leftSection={<Icon size={16} />}
      onClick={() => !isOff && onPress()}
    >
      {children}
    </Button>
  );
}

/** The prediction, the controls and Run. */
export function StepForm({ step, workKey, base, started, busy, onRun, onShowRecording }: Props): ReactNode {
  const { prediction, ran, changes, seeds = step.seeds } = useWork(workKey);
  const change = (next: Changes): void => {
    for (const variant of step.variants) configure(configure(base!, next), variant.changes);
    note(workKey, { changes: { ...changes, ...next } });
  };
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
      {ran && <Hint>A prediction stands once the step has been run.</Hint>}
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
      <Group gap="xs" grow preventGrowOverflow={false}>
        {onShowRecording && (
          <Action icon={IconEye} isMain={!started} isOff={!prediction} onPress={onShowRecording}>
            Show the recorded run
          </Action>
        )}
        <Action
          icon={base ? IconPlayerPlayFilled : IconEye}
          isMain={!started && !onShowRecording}
          isOff={!prediction || busy || (!base && started)}
          onPress={onRun}
        >
          {!base ? 'Show the answer' : onShowRecording ? 'Run live' : started ? 'Run again' : 'Run'}
        </Action>
      </Group>
    </>
  );
}
