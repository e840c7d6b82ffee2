import { Box, Group, Stack, TextInput, Title } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Empty } from '../components/blocks';
import { useRoute } from './route';
import { SECTIONS, type Entry } from '../components/glossary/entries';
import classes from '../components/glossary/Glossary.module.css';

export default function GlossaryPage(): ReactNode {
  const named = useRoute((route) => route.item);
  const [search, setSearch] = useState('');
  const current = useRef<HTMLDivElement>(null);
  useEffect(() => void current.current?.scrollIntoView({ block: 'center' }), [named]);
  const matches = ({ title, meaning }: Entry): boolean =>
    `${title} ${meaning}`.toLowerCase().includes(search.trim().toLowerCase());
  const sections = SECTIONS.filter(([, entries]) => entries.some(matches));
  return (
    <Stack className="page" maw="56rem" py="lg">
      <Group justify="space-between">
        <Title order={1} size="h2">
          Glossary
        </Title>
        <TextInput
          size="sm"
          type="search"
          aria-label="Search the glossary"
          placeholder="Search"
          leftSection={<IconSearch size={16} />}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
      </Group>
      {sections.length === 0 && <Empty>No entry has these words. Try a shorter search.</Empty>}
      {sections.map(([section, entries]) => (
        <section key={section}>
          <Title order={2} size="h4" mb="xs">
            {section}
          </Title>
          <Box component="dl" className={`card ${classes.entries}`} p={4} fz="sm">
            {entries.filter(matches).map(({ name, title, meaning }) => (
              <div
                key={name}
                ref={name === named ? current : undefined}
                aria-current={name === named || undefined}
              >
                <dt style={{ fontWeight: 650 }}>{title}</dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </Box>
        </section>
      ))}
    </Stack>
  );
}
