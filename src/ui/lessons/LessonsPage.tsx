import { Badge, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRoute } from '../app/route';
import { plural } from '../shared/format';
import { LESSONS } from './content';
import { LessonView } from './LessonView';
import classes from './Lessons.module.css';
import { useFinished } from './progress';

export default function LessonsPage(): ReactNode {
  const item = useRoute((route) => route.item);
  const finished = useFinished();
  const lesson = LESSONS.get(item ?? '');
  if (lesson) return <LessonView key={item} name={item!} lesson={lesson} />;
  return (
    <Stack className="page" maw="68rem" pt="xl">
      <div>
        <Title order={1} size="h2">
          Lessons
        </Title>
        <Text c="dimmed">
          Predict, run, explain. Each step trains live, and every number in its explanation comes from your
          run.
        </Text>
        {item && (
          <Text c="var(--bad)" role="alert">
            There is no lesson “{item}”. Choose one below.
          </Text>
        )}
      </div>
      <div className="chart-grid">
        {[...LESSONS].map(([name, { title, summary, topic, steps }], index) => (
          <a key={name} href={`#/lessons/${name}`} className={`card ${classes.lesson}`}>
            <Text size="xs" c="dimmed" fw={600}>
              {index + 1} · {topic}
            </Text>
            <Title order={2} size="h4">
              {title}
            </Title>
            <Text size="sm" flex={1}>
              {summary}
            </Text>
            <Group justify="space-between" mih="1.25rem">
              <Text size="xs" c="dimmed">
                {plural(steps.length, 'step')}
              </Text>
              {finished[name] && <Badge variant="default">✓ Finished</Badge>}
            </Group>
          </a>
        ))}
      </div>
    </Stack>
  );
}
