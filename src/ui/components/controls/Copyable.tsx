import { Button, CopyButton, Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';

export function Copyable({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <Group gap="xs" align="end" wrap="nowrap">
      <TextInput
        size="sm"
        flex={1}
        label={label}
        value={value}
        readOnly
        onFocus={(event) => event.currentTarget.select()}
      />
      <CopyButton value={value}>
        {({ copied, copy }) => (
          <Button variant="default" w="5.5rem" px={0} onClick={copy}>
            {copied ? 'Copied' : 'Copy'}
          </Button>
        )}
      </CopyButton>
    </Group>
  );
}
