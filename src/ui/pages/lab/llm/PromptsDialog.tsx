import { Modal, Stack, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { DEFAULT_PROMPTS, missingFrom, PROMPTS, type PromptName } from '../../../../policies/llm/prompts';
import { SmallButton } from '../../../components/controls/buttons';
import { useLlm } from './settings';

export function PromptsDialog({ onClose }: { onClose(): void }): ReactNode {
  const prompts = useLlm((settings) => settings.prompts);
  const names = Object.keys(PROMPTS) as PromptName[];
  return (
    <Modal opened onClose={onClose} title="Prompts" size="xl">
      <Stack>
        {names.map((name) => {
          const missing = missingFrom(name, prompts[name]);
          return (
            <Textarea
              key={name}
              size="xs"
              autosize
              minRows={2}
              label={PROMPTS[name].title}
              description={PROMPTS[name].help}
              error={missing && `It must hold ${missing}.`}
              styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
              value={prompts[name]}
              onChange={(event) =>
                useLlm.setState({ prompts: { ...prompts, [name]: event.currentTarget.value } })
              }
            />
          );
        })}
        <SmallButton
          mr="auto"
          disabled={names.every((name) => prompts[name] === DEFAULT_PROMPTS[name])}
          onClick={() => useLlm.setState({ prompts: DEFAULT_PROMPTS })}
        >
          Restore the defaults
        </SmallButton>
      </Stack>
    </Modal>
  );
}
