import { Button, Code, Group, Text, Title } from '@mantine/core';
import { IconFileSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { DataTable } from '../shared/DataTable';
import classes from './Inspect.module.css';
import { useSources } from './sources';

const FORMATS = [
  ['verl', 'the rollout_data_dir folder, or some of its steps'],
  ['TRL', 'the completions folder of parquet files, or a CSV export'],
  ['verifiers', 'results.jsonl or traces.jsonl'],
  ['ART', 'the trajectories folder, JSONL or parquet'],
  ['tau-bench, tau2-bench', 'the results JSON'],
  ['Harbor ATIF', "the job's folder, which holds the rewards"],
  ['Anything else', 'chat JSONL or CSV: you pick the reward and group fields'],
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
      <div className={classes.dropZone}>
        <IconFileSearch size={40} stroke={1.25} aria-hidden />
        <Title order={2} size="h3">
          Drop training logs here
        </Title>
        <Text size="sm" c="dimmed" maw="36rem">
          See which turn got the credit, score the same rollouts another way, and find out why a run does not
          learn. Files stay on this computer; up to 256 MB at once.
        </Text>
        <Group gap="xs" justify="center" mt="xs">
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
        </Group>
      </div>
      <div className="chart-grid">
        <section className="card">
          <h2 className="card-title">The format is detected</h2>
          <DataTable label="Formats" head={['From', 'Open']} rows={FORMATS} />
        </section>
        <section className="card">
          <h2 className="card-title">Or log per-turn credit from any trainer</h2>
          <Text size="sm" c="dimmed" my="xs">
            Write one line per rollout. If you add your own advantages, Inspect checks them against its
            estimators.
          </Text>
          <Code block tabIndex={0} bg="var(--inset)">
            {SNIPPET}
          </Code>
        </section>
      </div>
    </>
  );
}
