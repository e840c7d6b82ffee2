import { Anchor, Button, CloseButton, Text } from '@mantine/core';
import { IconFileSearch, IconPlayerPlayFilled, IconSchool } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { presetConfig } from '../../../training/presets';
import { setPlayer, useLab } from '../currentRun/store';
import { train } from '../currentRun/training';
import { hasResults } from '../../../training/run';
import { notify } from '../notices';
import { showWelcome } from './shown';
import classes from './Welcome.module.css';

const LANGUAGE_PRESET = 'lm-cod-lake';

function Paper({ arxiv, children }: { arxiv: string; children: string }): ReactNode {
  return (
    <Anchor
      inherit
      underline="always"
      href={`https://arxiv.org/abs/${arxiv}`}
      target="_blank"
      rel="noreferrer"
    >
      {children}
    </Anchor>
  );
}

/** An unfinished run of the model goes on. Any other run makes way, and stays among the saved runs. */
function trainLanguageModel(): void {
  const { run, player } = useLab.getState();
  if (player !== 'trained' || run.config.preset !== LANGUAGE_PRESET || run.after) {
    setPlayer('trained', presetConfig(LANGUAGE_PRESET));
    if (hasResults(run))
      notify({
        topic: 'replaced',
        text: 'This is a new run. The one that was on the page is kept under Runs.',
      });
  }
  train();
}

/** What the site is for, and one step to each of its three uses. */
export function Welcome(): ReactNode {
  const step = { size: 'xs', px: 'sm' };
  return (
    <section className={classes.welcome} aria-label="Welcome">
      <h1>Which turn got the credit, and did it deserve it?</h1>
      <Text size="sm" c="dimmed">
        An agent takes many turns for one reward. Train one in this tab, and see how three papers share out
        the credit: <Paper arxiv="2606.20002">Connect the Dots (CoD)</Paper>,{' '}
        <Paper arxiv="2606.00593">SPADER</Paper> and <Paper arxiv="2510.12264">T3</Paper>.
      </Text>
      <div className={classes.steps}>
        <Button {...step} leftSection={<IconPlayerPlayFilled size={15} />} onClick={trainLanguageModel}>
          Train the tiny language model
        </Button>
        <Button
          {...step}
          component="a"
          href="#/lessons/advantage"
          variant="default"
          leftSection={<IconSchool size={15} />}
        >
          Take a lesson
        </Button>
        <Button
          {...step}
          component="a"
          href="#/inspect"
          variant="default"
          leftSection={<IconFileSearch size={15} />}
        >
          Open your own log
        </Button>
      </div>
      <CloseButton
        className={classes.close}
        aria-label="Hide the welcome"
        onClick={() => showWelcome(false)}
      />
    </section>
  );
}
