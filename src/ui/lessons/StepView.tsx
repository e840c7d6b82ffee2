import { Anchor, Button, Group, Radio, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { IconPlayerPlayFilled } from '@tabler/icons-react';
import { useEffect, useState, type ReactNode } from 'react';
import { refusalOf } from '../../core/errors';
import { configure, valueAt } from '../../training/config/edit';
import { writeLink } from '../../training/config/link';
import { presetConfig } from '../../training/presets';
import { createExperiment, isComplete } from '../compare/experiment';
import { ExperimentProgress } from '../compare/ExperimentProgress';
import { firstSeeds } from '../compare/runVariants';
import { SeedsField } from '../compare/SeedsField';
import layout from '../lab/Lab.module.css';
import { SettingField } from '../lab/setup/SettingField';
import { Deferred } from '../shared/Deferred';
import { Empty } from '../shared/Empty';
import { Explanation } from './Explanation';
import type { Finding, Lesson } from './lesson';
import classes from './Lessons.module.css';

interface Props {
  lesson: Lesson;
  index: number;
  onMove(index: number): void;
}

export function StepView({ lesson, index, onMove }: Props): ReactNode {
  const step = lesson.steps[index];
  const [store] = useState(() => createExperiment(true));
  const experiment = store();
  const [base, setBase] = useState(() => presetConfig(step.preset, step.changes));
  const [seeds, setSeeds] = useState(step.seeds);
  const [prediction, setPrediction] = useState('');
  const [reported, setReported] = useState<Finding>();
  useEffect(() => store.getState().cancel, [store]);

  const { results, running } = experiment;
  const started = results.length > 0;
  const finding = isComplete(results) ? (step.explain?.(results) ?? reported) : undefined;
  const run = (): void => {
    const variants = Object.entries(step.variants).map(([label, changes]) => ({
      label,
      config: configure(base, changes),
    }));
    setReported(undefined);
    experiment.start(variants, firstSeeds(seeds));
  };

  return (
    <div className={`${layout.lab} ${layout.reading}`}>
      <Stack component="section" aria-label="Lesson" className={layout.setup} gap="sm" p="md">
        <div>
          <Text size="xs" c="dimmed">
            <Anchor href="#/lessons" inherit underline="always">
              Lessons
            </Anchor>{' '}
            · {lesson.title} · step {index + 1} of {lesson.steps.length}
          </Text>
          <Title order={1} size="h3" mt={4}>
            {step.title}
          </Title>
        </div>
        <Text size="sm">{step.setting}</Text>
        <h2 className={classes.phase}>Predict</h2>
        <Radio.Group label={step.question} value={prediction} onChange={setPrediction}>
          <Stack gap={8} mt={8}>
            {Object.entries(step.options).map(([value, label]) => (
              <Radio key={value} value={value} label={label} />
            ))}
          </Stack>
        </Radio.Group>
        <h2 className={classes.phase}>Run</h2>
        <SimpleGrid cols={2} spacing="xs">
          {step.controls.map((path) => (
            <SettingField
              key={path}
              path={path}
              value={valueAt(base, path)}
              onChange={(value) => refusalOf(() => setBase(configure(base, { [path]: value })))}
            />
          ))}
          {step.seeds > 1 && <SeedsField value={seeds} onChange={setSeeds} />}
        </SimpleGrid>
        <Group gap="xs">
          <Button
            flex={1}
            variant={started ? 'default' : 'filled'}
            disabled={!prediction || running}
            leftSection={<IconPlayerPlayFilled size={16} />}
            onClick={run}
          >
            {started ? 'Run again' : 'Run'}
          </Button>
          {index > 0 && (
            <Button variant="default" onClick={() => onMove(index - 1)}>
              Previous step
            </Button>
          )}
        </Group>
      </Stack>
      <div className={layout.stage}>
        <ExperimentProgress experiment={experiment} />
        {finding && (
          <Explanation step={step} prediction={prediction} finding={finding}>
            <Group gap="md">
              <Button size="xs" onClick={() => onMove(index + 1)}>
                {index + 1 < lesson.steps.length ? 'Next step' : 'Finish the lesson'}
              </Button>
              <Anchor
                size="sm"
                href={`#/lab?${writeLink({ config: results.at(-1)![0].config, hidden: [] })}`}
              >
                Open this setup in the Lab
              </Anchor>
            </Group>
          </Explanation>
        )}
        {started ? (
          <Deferred>
            <step.View experiment={experiment} onFinding={setReported} />
          </Deferred>
        ) : (
          <div className="card" style={{ height: '22rem' }}>
            <Empty>
              {prediction
                ? 'Now press Run. The curves appear here.'
                : 'Make a prediction first, then press Run.'}
            </Empty>
          </div>
        )}
      </div>
    </div>
  );
}
