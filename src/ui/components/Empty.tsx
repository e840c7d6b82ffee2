import { Center, Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** Says what to do to fill a view. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return (
    <Center p="lg" h="100%">
      <Text size="sm" c="dimmed" ta="center" maw="28rem">
        {children}
      </Text>
    </Center>
  );
}
