import { Anchor } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { lazy, type ComponentType, type ReactNode } from 'react';
import { LabPage } from '../lab/LabPage';
import { Deferred } from '../shared/Deferred';
import { Empty } from '../shared/Empty';
import { Header } from './Header';
import { NoticeBar } from './NoticeBar';
import { isEmbedded, PAGES, useRoute, type Page } from './route';

const VIEWS: Record<Page, ComponentType> = {
  lab: LabPage,
  inspect: lazy(() => import('../inspect/InspectPage')),
  compare: lazy(() => import('../compare/ComparePage')),
  bench: lazy(() => import('../bench/BenchPage')),
  claims: lazy(() => import('../claims/ClaimsPage')),
  lessons: lazy(() => import('../lessons/LessonsPage')),
  glossary: lazy(() => import('../glossary/GlossaryPage')),
};

function NoSuchPage(): ReactNode {
  return (
    <Empty>
      This link names no page of the lab.{' '}
      <Anchor inherit href="#/lab" underline="always">
        Go to the Lab.
      </Anchor>
    </Empty>
  );
}

export function App(): ReactNode {
  const page = useRoute((route) => route.page) as Page;
  const embedded = useRoute(isEmbedded);
  const known = Object.hasOwn(VIEWS, page);
  const View = known ? VIEWS[page] : NoSuchPage;
  useDocumentTitle(known && page !== 'lab' ? `${PAGES[page]} · Credit Lab` : 'Credit Lab');
  return (
    <>
      {embedded ? <NoticeBar /> : <Header />}
      <main data-embedded={embedded || undefined}>
        <Deferred key={page}>
          <View />
        </Deferred>
      </main>
    </>
  );
}
