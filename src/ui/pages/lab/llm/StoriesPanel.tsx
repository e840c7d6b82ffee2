import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { StoriesField } from './StoriesField';

export default function StoriesPanel(): ReactNode {
  return (
    <Stack gap="xs" maw="48rem">
      <Text size="sm">
        Play your own puzzles in place of the built-in, model-written ones. The built-in judge rules from a
        story's story_tree. A story without one needs a model as the judge, which the remote LLM player
        offers.
      </Text>
      <StoriesField />
    </Stack>
  );
}
