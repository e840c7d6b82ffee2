import { Alert, Anchor, Badge, Flex, Group, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors';
import { sum } from '../../../core/math';
import { Callout, Hint } from '../../components/blocks';
import { download } from '../../components/download';
import { plural } from '../../components/format';
import { SmallButton, OpenFileButton } from '../../components/controls/buttons';
import { answerRows, downloadAnswers } from './answers';
import template from './course/template.yaml?raw';
import { isFinished, stepKey, workIn } from './keeping/progress';
import {
  courseLessons,
  furtherLessons,
  lectures,
  ownLessons,
  readLessonFile,
  stepAddress,
  type Shelved,
} from './keeping/shelf';
import { useStored } from './keeping/stored';
import classes from './Lessons.module.css';

function LessonCard({ shelved, number }: { shelved: Shelved; number?: number }): ReactNode {
  const { name, lesson } = shelved;
  const { title, summary, topic, minutes, steps } = lesson;
  const finished = useStored((stored) => isFinished(stored, name));
  const done = useStored(
    (stored) => steps.filter((_, index) => workIn(stored, stepKey(name, index)).result).length,
  );
  return (
    <Flex
      component="a"
      href={`#/lessons/${name}`}
      className={`card ${classes.lesson}`}
      direction="column"
      gap={6}
      p="lg"
    >
      <Hint fw={600}>{[number, topic].filter(Boolean).join(' · ')}</Hint>
      <Title order={3} size="h4">
        {title}
      </Title>
      <Text size="sm" flex={1}>
        {summary}
      </Text>
      <Group justify="space-between" mih="1.25rem">
        <Hint>
          {plural(steps.length, 'step')}
          {minutes && ` · ${plural(minutes, 'minute')}`}
        </Hint>
        {(finished || done > 0) && (
          <Badge variant="default">{finished ? '✓ Finished' : `${done} done`}</Badge>
        )}
      </Group>
    </Flex>
  );
}

interface ShelfProps {
  title: string;
  lessons: Shelved[];
  numbered?: boolean;
  children?: ReactNode;
}

function Shelf({ title, lessons, numbered, children }: ShelfProps): ReactNode {
  return (
    <Stack component="section" gap="xs" aria-label={title}>
      <Title order={2} size="h4">
        {title}
      </Title>
      {children}
      <SimpleGrid minColWidth="min(100%, 19rem)" spacing="sm">
        {lessons.map((shelved, index) => (
          <LessonCard key={shelved.name} shelved={shelved} number={numbered ? index + 1 : undefined} />
        ))}
      </SimpleGrid>
    </Stack>
  );
}

function OpenFile(): ReactNode {
  const [refusal, setRefusal] = useState<{ file: string; reason: string }>();
  const open = async ([file]: File[]): Promise<void> => {
    try {
      location.hash = stepAddress(await readLessonFile(file), 0);
    } catch (error) {
      setRefusal({ file: file.name, reason: messageOf(error) });
    }
  };
  return (
    <>
      <Hint size="sm">
        A lesson is a text file. Edit the example, open it here, and share a link to any of its steps.
      </Hint>
      <Group gap="xs">
        <OpenFileButton label="Lesson file" onFiles={open}>
          Open a lesson file
        </OpenFileButton>
        <SmallButton icon={IconDownload} onClick={() => download('my-lesson.yaml', template)}>
          Download an example
        </SmallButton>
      </Group>
      {refusal && (
        <Alert color="red" title={`${refusal.file} was not opened`}>
          {refusal.reason}
        </Alert>
      )}
    </>
  );
}

export function LessonList({ fault }: { fault?: string }): ReactNode {
  const stored = useStored();
  const [course, further, own] = [courseLessons(), furtherLessons(), ownLessons(stored)];
  const all = [...lectures(), ...course, ...further, ...own];
  return (
    <Stack className="page" maw="72rem" py="lg" gap="lg">
      <Group justify="space-between" align="start">
        <div>
          <Title order={1} size="h2">
            Lessons
          </Title>
          <Text c="dimmed">
            Predict, run, explain. Every number in an explanation comes from a real run, and every term is in
            the{' '}
            <Anchor href="#/glossary" underline="always">
              glossary
            </Anchor>
            .
          </Text>
        </div>
        {answerRows(all, stored).length > 0 && (
          <SmallButton icon={IconDownload} onClick={() => void downloadAnswers(all)}>
            Download my answers
          </SmallButton>
        )}
      </Group>
      <Callout>{fault}</Callout>
      <Shelf title="A lecture, with recorded runs" lessons={lectures()} />
      <Shelf
        title={`The basics, in ${sum(course.map(({ lesson }) => lesson.minutes ?? 0))} minutes`}
        lessons={course}
        numbered
      />
      <Shelf title="More on the three papers, and true credit" lessons={further} />
      <Shelf title="Your own lessons" lessons={own}>
        <OpenFile />
      </Shelf>
    </Stack>
  );
}
