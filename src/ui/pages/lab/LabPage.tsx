import { Button, VisuallyHidden } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';
import { lazy, type ComponentType, type ReactNode } from 'react';
import { PRESETS } from '../../../training/presets';
import { usePreferences } from '../../shell/preferences';
import { Deferred } from '../../components/Deferred';
import { useWelcome } from '../../shell/welcome/shown';
import { Welcome } from '../../shell/welcome/Welcome';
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
  // A teacher who presents, or who hid controls, has chosen what the class should see.
  const isCurated = useLab((lab) => lab.hidden.length > 0);
  const presenting = usePreferences((preferences) => preferences.presenting);
  const welcomes = !useWelcome((welcome) => welcome.closed) && !isCurated && !presenting;
  return (
    <div className={classes.lab} data-welcomes={welcomes || undefined}>
      {welcomes ? <Welcome /> : <VisuallyHidden component="h1">Lab</VisuallyHidden>}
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
