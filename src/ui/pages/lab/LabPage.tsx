import { Button, VisuallyHidden } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';
import { lazy, type ComponentType, type ReactNode } from 'react';
import { PRESETS } from '../../../training/presets';
import { Deferred } from '../../components/Deferred';
import classes from '../../components/Layout.module.css';
import { SetupForm } from './setup/SetupForm';
import { useLab, type PlayerKind } from '../../shell/currentRun/store';
import { TrainingLab } from './TrainingLab';

const STAGES: Record<PlayerKind, ComponentType> = {
  trained: TrainingLab,
  pretrained: lazy(() => import('./pretrained/PretrainedLab')),
  llm: lazy(() => import('./llm/LlmLab')),
  human: lazy(() => import('./play/PlayLab')),
};

export function LabPage(): ReactNode {
  const player = useLab((lab) => lab.player);
  const preset = useLab((lab) => lab.run.config.preset);
  const [open, { toggle }] = useDisclosure();
  const Stage = STAGES[player];
  return (
    <div className={classes.lab}>
      <VisuallyHidden component="h1">Lab</VisuallyHidden>
      <section className={classes.setup} aria-label="Setup" data-open={open}>
        <Button
          className={classes.setupToggle}
          variant="transparent"
          color="var(--mantine-color-text)"
          px={0}
          size="compact-sm"
          aria-expanded={open}
          leftSection={<IconAdjustmentsHorizontal size={16} />}
          onClick={toggle}
        >
          Setup: {PRESETS.get(preset)?.title}
        </Button>
        <div className={classes.form}>
          <SetupForm />
        </div>
      </section>
      <div className={classes.stage}>
        <Deferred key={player}>
          <Stage />
        </Deferred>
      </div>
    </div>
  );
}
