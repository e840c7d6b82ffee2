import { ActionIcon, Button, Group, Menu, Modal, Stack, Text } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Hint } from '../../components/blocks';
import { goTo } from '../../shell/route';
import { download, fileStem } from '../../components/download';
import { Copyable } from '../../components/controls/Copyable';
import { downloadAnswers } from './answers';
import { forgetWork, stepKey } from './keeping/progress';
import { forgetRuns } from '../../components/comparison/sessions';
import { stepAddress, unshelve, type Shelved } from './keeping/shelf';

export interface StepProps {
  shelved: Shelved;
  index: number;
  embedded: boolean;
}

function Links({ shelved, index }: Omit<StepProps, 'embedded'>): ReactNode {
  const [link, embed] = [false, true].map(
    (embedded) => new URL(stepAddress(shelved, index, embedded), location.href).href,
  );
  return (
    <Stack gap="sm">
      <Copyable label="Link to this step" value={link} />
      <Copyable label="Link for a slide, without the site's header" value={embed} />
      <Copyable
        label="HTML to embed it"
        value={`<iframe src="${embed}" title="Credit Lab" width="1280" height="720"></iframe>`}
      />
      <Hint>
        {shelved.isOwn && 'The links carry the whole lesson, so nobody needs the file. '}
        Your answers are not part of them.
      </Hint>
    </Stack>
  );
}

/** Sharing a step, the downloads, and starting over. */
export function LessonMenu({ shelved, index, embedded }: StepProps): ReactNode {
  const { name, source, lesson, isOwn } = shelved;
  const [dialog, setDialog] = useState<'share' | 'restart' | 'remove'>();
  const close = (): void => setDialog(undefined);
  const erase = (): void => {
    forgetRuns(lesson.steps.map((_, step) => stepKey(name, step)));
    forgetWork(name, lesson.steps.length);
    close();
    if (dialog === 'restart') return void (location.hash = stepAddress(shelved, 0, embedded));
    unshelve(name);
    goTo('lessons');
  };
  return (
    <>
      <Menu>
        <Menu.Target>
          <ActionIcon variant="default" aria-label="Lesson menu">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => setDialog('share')}>Share or embed this step</Menu.Item>
          <Menu.Item onClick={() => void downloadAnswers([shelved])}>Download my answers</Menu.Item>
          <Menu.Item onClick={() => download(`${fileStem(lesson.title)}.yaml`, source)}>
            Download the lesson file
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item onClick={() => setDialog('restart')}>Start the lesson again</Menu.Item>
          {isOwn && !embedded && (
            <Menu.Item onClick={() => setDialog('remove')}>Remove this lesson</Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === 'share'} onClose={close} title="Share this step" size="lg">
        <Links shelved={shelved} index={index} />
      </Modal>
      <Modal
        opened={dialog === 'restart' || dialog === 'remove'}
        onClose={close}
        title={dialog === 'remove' ? 'Remove this lesson?' : 'Start the lesson again?'}
      >
        <Text size="sm">This erases your predictions, written answers and runs in this lesson.</Text>
        <Group mt="md" gap="xs" justify="end">
          <Button variant="default" onClick={close}>
            Keep them
          </Button>
          <Button color="red.9" onClick={erase}>
            Erase them
          </Button>
        </Group>
      </Modal>
    </>
  );
}
