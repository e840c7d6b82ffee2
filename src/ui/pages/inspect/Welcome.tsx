import { Button, Code, Flex, Title } from '@mantine/core';
import { IconFileSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Card, Hint } from '../../components/blocks';
import { DataTable } from '../../components/DataTable';
import { useSources } from './sources';

const FORMATS = [
  ['verl, AReaL, SkyRL, prime-rl, NeMo-RL, Tinker', 'the folder of rollout dumps, or some of its steps'],
  ['TRL', 'the completions folder, or its W&B table'],
  ['verifiers, NeMo-Gym, Atropos', 'the results or rollouts JSONL'],
  ['ART, Agent Lightning', 'the trajectories'],
  ['Inspect AI', 'the .eval or JSON log'],
  ['Harbor, OpenHands, SWE-agent, tau-bench', "the job's folder, or its results JSON"],
  ['Means by step', 'trainer_state.json, or a CSV of curves'],
  ['Anything else', 'chat JSONL, CSV or Parquet, plain or as .gz or .zst'],
];

const SNIPPET = `log.write(json.dumps({
    "format": "credit-lab-rollout",
    "step": step, "group": task_id,
    "turns": [{
        "observation": t.prompt, "action": t.reply,
        "reward": t.reward, "tokens": t.length,
        "advantage": t.advantage,  # optional
    } for t in rollout],
}) + "\\n")`;

export function Welcome(): ReactNode {
  return (
    <>
      <Card align="center" ta="center" gap={8} px="md" py={44} bd="2px dashed var(--line)" bdrs="lg">
        <IconFileSearch size={40} stroke={1.25} aria-hidden />
        <Title order={2} size="h3">
          Drop training logs here
        </Title>
        <Hint size="sm" maw="36rem">
          Find the step at which a run changed, the behaviour that it reinforced, and what the trainer got
          wrong. Files stay on this computer, and may hold many gigabytes. To follow a run as it is written,
          use <Code>credit-lab view FOLDER</Code>.
        </Hint>
        <Flex gap="xs" justify="center" mt="xs" wrap="wrap" direction={{ base: 'column', xs: 'row' }}>
          {useSources().map(({ label, icon: Icon, open }, index) => (
            <Button
              key={label}
              variant={index === 0 ? 'filled' : 'default'}
              leftSection={<Icon size={16} />}
              onClick={open}
            >
              {label}
            </Button>
          ))}
        </Flex>
      </Card>
      <div className="chart-grid">
        <Card title="The format is detected" gap={0}>
          <DataTable label="Formats" head={['From', 'Open']} rows={FORMATS} />
        </Card>
        <Card title="Or log per-turn credit from any trainer">
          <Hint size="sm">
            Write one line per rollout, or let the Python recorder and its TRL callback do it. If you add your
            own advantages, Inspect checks them against its estimators.
          </Hint>
          <Code block tabIndex={0} bg="var(--inset)">
            {SNIPPET}
          </Code>
        </Card>
      </div>
    </>
  );
}
