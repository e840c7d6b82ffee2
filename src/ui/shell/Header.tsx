import {
  ActionIcon,
  Flex,
  Group,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { IconBook, IconFolder, IconMoon, IconPresentation, IconSun } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { deferred } from '../components/Deferred';
import { useDialog } from '../components/useDialog';
import { SmallButton, IconButton } from '../components/controls/buttons';
import classes from './App.module.css';
import { NoticeBar } from './NoticeBar';
import { usePreferences } from './preferences';
import { PAGES, useRoute, type Page } from './route';

const RunsDrawer = deferred(() => import('./runs/RunsDrawer'), null);

const PURPOSES: Record<Exclude<Page, 'glossary' | 'papers'>, string> = {
  lab: 'Train an agent, and see which turn got the credit',
  lessons: 'A lecture on the three papers, and a course: predict, run, explain',
  inspect: 'Open the log of your own training run',
  compare: 'Train variants side by side, over several seeds',
  bench: 'Write an estimator, and rank it against true credit',
  claims: "Which of the three papers' claims hold here",
};

export function Header(): ReactNode {
  const current = useRoute((route) => route.page);
  const presenting = usePreferences((preferences) => preferences.presenting);
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme('light', { getInitialValueInEffect: false }) === 'dark';
  const runs = useDialog();
  return (
    <header className={classes.header}>
      <Flex
        component="a"
        align="center"
        gap={8}
        fw={700}
        lts="-0.01em"
        href="#/papers"
        title="The first screen: three papers, each beside its control"
      >
        <img src="icon.svg" alt="" width={20} height={20} />
        Credit Lab
      </Flex>
      <nav className={classes.nav} aria-label="Pages">
        {Object.entries(PURPOSES).map(([page, purpose]) => (
          <a
            key={page}
            href={`#/${page}`}
            title={purpose}
            aria-current={page === current ? 'page' : undefined}
          >
            {PAGES[page as Page]}
          </a>
        ))}
      </nav>
      <NoticeBar />
      <Group gap={6} ml="auto">
        <SmallButton icon={IconFolder} onClick={runs.open}>
          Runs
        </SmallButton>
        <Tooltip label="Glossary">
          <ActionIcon
            component="a"
            href="#/glossary"
            variant={current === 'glossary' ? 'filled' : 'default'}
            size="input-xs"
            aria-label="Glossary"
            aria-current={current === 'glossary' ? 'page' : undefined}
          >
            <IconBook size={16} />
          </ActionIcon>
        </Tooltip>
        <IconButton
          variant={presenting ? 'filled' : 'default'}
          icon={IconPresentation}
          label="Presentation mode"
          tip="Presentation mode: larger type and lines"
          aria-pressed={presenting}
          onClick={() => usePreferences.setState({ presenting: !presenting })}
        />
        <IconButton
          icon={dark ? IconSun : IconMoon}
          label={dark ? 'Light theme' : 'Dark theme'}
          onClick={() => setColorScheme(dark ? 'light' : 'dark')}
        />
      </Group>
      {runs.isOpen && <RunsDrawer onClose={runs.close} />}
    </header>
  );
}
