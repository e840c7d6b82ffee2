import { Button, Notification, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './App.module.css';
import { dismiss, useNotices } from './notices';

const COLOURS = { info: 'indigo', warning: 'yellow', error: 'red' };

export function NoticeStack(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <Stack gap="xs" className={classes.notices}>
      {notices.map(({ topic, text, tone = 'info', action }) => (
        <Notification key={topic} color={COLOURS[tone]} withBorder onClose={() => dismiss(topic)}>
          <Text size="sm" c="var(--mantine-color-text)">
            {text}
          </Text>
          {action && (
            <Button size="compact-sm" mt={6} onClick={action.run}>
              {action.label}
            </Button>
          )}
        </Notification>
      ))}
    </Stack>
  );
}
