import { Anchor } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { lazy, type ComponentType, type ReactNode } from 'react';
import { Empty } from '../components/blocks';
import { LabPage } from '../pages/lab/LabPage';
import { Deferred } from '../components/Deferred';
import { Header } from './Header';
import { NoticeBar } from './NoticeBar';
import { isEmbedded, PAGES, useRoute, type Page } from './route';

const VIEWS: Record<Page, ComponentType> = {
  papers: lazy(() => import('../pages/papers/PapersPage')),
  lab: LabPage,
  inspect: lazy(() => import('../pages/inspect/InspectPage')),
  compare: lazy(() => import('../pages/compare/ComparePage')),
  bench: lazy(() => import('../pages/bench/BenchPage')),
  claims: lazy(() => import('../pages/claims/ClaimsPage')),
  lessons: lazy(() => import('../pages/lessons/LessonsPage')),
  glossary: lazy(() => import('./GlossaryPage')),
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
  useDocumentTitle(
    known && page !== 'lab' && page !== 'papers' ? `${PAGES[page]} · Credit Lab` : 'Credit Lab',
  );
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
