import {
  ActionIcon,
  Button,
  Group,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { IconFolder, IconMoon, IconPresentation, IconSun } from '@tabler/icons-react';
import { lazy, type ReactNode } from 'react';
import { Deferred } from '../shared/Deferred';
import { useDialog } from '../shared/useDialog';
import classes from './App.module.css';
import { NoticeBar } from './NoticeBar';
import { usePreferences } from './preferences';
import { PAGES, useRoute } from './route';

const RunsDrawer = lazy(() => import('../runs/RunsDrawer'));

export function Header(): ReactNode {
  const current = useRoute((route) => route.page);
  const presenting = usePreferences((preferences) => preferences.presenting);
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme('light', { getInitialValueInEffect: false }) === 'dark';
  const runs = useDialog();
  const themeLabel = dark ? 'Light theme' : 'Dark theme';
  return (
    <header className={classes.header}>
      <span className={classes.brand}>
        <img src="icon.svg" alt="" width={20} height={20} />
        Credit Lab
      </span>
      <nav className={classes.nav} aria-label="Pages">
        {Object.entries(PAGES).map(([page, title]) => (
          <a key={page} href={`#/${page}`} aria-current={page === current ? 'page' : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <NoticeBar />
      <Group gap={6} ml="auto">
        <Button variant="default" size="xs" leftSection={<IconFolder size={16} />} onClick={runs.open}>
          Runs
        </Button>
        <Tooltip label="Presentation mode: larger type and lines">
          <ActionIcon
            variant={presenting ? 'filled' : 'default'}
            size="input-xs"
            aria-label="Presentation mode"
            aria-pressed={presenting}
            onClick={() => usePreferences.setState({ presenting: !presenting })}
          >
            <IconPresentation size={16} />
          </ActionIcon>
        </Tooltip>
        <Tooltip label={themeLabel}>
          <ActionIcon
            variant="default"
            size="input-xs"
            aria-label={themeLabel}
            onClick={() => setColorScheme(dark ? 'light' : 'dark')}
          >
            {dark ? <IconSun size={16} /> : <IconMoon size={16} />}
          </ActionIcon>
        </Tooltip>
      </Group>
      {runs.isOpen && (
        <Deferred fallback={null}>
          <RunsDrawer onClose={runs.close} />
        </Deferred>
      )}
    </header>
  );
}
