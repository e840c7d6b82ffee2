import { ActionIcon, CloseButton, Code, Group, Popover, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconHelp, IconSearch } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Hint } from '../../components/blocks';
import { DataTable } from '../../components/DataTable';
import { percent } from '../../components/format';
import { SmallButton } from '../../components/controls/buttons';
import { narrow, useInspect } from './store';
import { useSearch, type Asked } from './useInspection';

const TERMS = [
  ['conftest "two words"', 'has this text, in any case'],
  ['/time ?out/', 'matches a regular expression'],
  ['action:skip reply:error prompt:web', 'has it in that part alone'],
  ['tool:run_tests', 'calls that tool'],
  ['reward<0.5 repo=web', 'has such a field'],
  ['-tool:run_tests', 'does not, for any term'],
];

const TYPING_MS = 350;

/** It holds what is being typed, until `value` changes from elsewhere. */
function useDraft(value: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState({ over: value, text: value });
  if (draft.over !== value) setDraft({ over: value, text: draft.text.trim() === value ? draft.text : value });
  return [draft.text, (text) => setDraft({ over: value, text })];
}

function stepsOf(text: string): [number, number] | undefined {
  const [, from, to = from] = /^\s*(\d+)\s*(?:(?:-|–|to)\s*(\d+))?\s*$/.exec(text) ?? [];
  return from === undefined ? undefined : [Math.min(+from, +to), Math.max(+from, +to)];
}

function StepsField(): ReactNode {
  const steps = useInspect((state) => state.steps);
  const [text, setText] = useDraft([...new Set(steps)].join('–'));
  const isValid = text.trim() === '' || stepsOf(text) !== undefined;
  const apply = (): void => {
    if (isValid && `${stepsOf(text)}` !== `${steps}`) narrow({ steps: stepsOf(text) });
  };
  return (
    <TextInput
      w="9.5rem"
      aria-label="Steps"
      placeholder="All steps"
      value={text}
      error={!isValid && !/^\s*\d+\s*(-|–|to?)\s*$/.test(text) && 'Type 12, or 10-40.'}
      onChange={(event) => setText(event.currentTarget.value)}
      onBlur={apply}
      onKeyDown={({ key }) => key === 'Enter' && apply()}
      rightSection={
        steps && (
          <CloseButton size="sm" aria-label="Show all steps" onClick={() => narrow({ steps: undefined })} />
        )
      }
    />
  );
}

/** The one filter, which every view follows. */
export function FilterBar({ asked: { question, overview } }: { asked: Asked }): ReactNode {
  const filter = useInspect((state) => state.filter);
  const progress = useSearch((search) => (search.question === question ? search.share : 0));
  const [text, setText] = useDraft(filter);
  const apply = useDebouncedCallback(
    (typed: string) => typed.trim() !== filter && narrow({ filter: typed.trim() }),
    TYPING_MS,
  );
  const type = (typed: string): void => {
    setText(typed);
    apply(typed);
  };
  const clear = (): void => {
    type('');
    apply.flush();
  };
  const error = filter && !overview.pending && overview.error;
  return (
    <Group gap="xs" align="flex-start" role="search">
      <TextInput
        flex="1 1 16rem"
        aria-label="Filter"
        spellCheck={false}
        autoCapitalize="off"
        placeholder="Filter every view: text, /regex/, -tool:run_tests, reward<0.5"
        leftSection={<IconSearch size={14} />}
        rightSection={text && <CloseButton size="sm" aria-label="Clear the filter" onClick={clear} />}
        value={text}
        error={error && `${error} What is shown is the last result.`}
        onChange={(event) => type(event.currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && apply.flush()}
      />
      {filter && overview.pending && (
        <SmallButton className="numeric" onClick={clear}>
          Cancel the search ({percent(progress)})
        </SmallButton>
      )}
      {(overview.value?.steps.length ?? 0) > 0 && <StepsField />}
      <Popover width="min(30rem, 94vw)" position="bottom-end" shadow="md" returnFocus>
        <Popover.Target>
          <ActionIcon variant="default" size={30} aria-label="How to filter">
            <IconHelp size={16} />
          </ActionIcon>
        </Popover.Target>
        <Popover.Dropdown>
          <DataTable
            label="Terms"
            head={['All terms must hold', 'The rollout…']}
            rows={TERMS.map(([term, meaning]) => [<Code key="term">{term}</Code>, meaning])}
          />
          <Hint mt="xs" lineClamp={6}>
            Fields: {overview.value?.catalogue.map(({ name }) => name).join(', ')}.
          </Hint>
        </Popover.Dropdown>
      </Popover>
    </Group>
  );
}
