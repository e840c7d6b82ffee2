import { create } from 'zustand';
import { dismissOutdated } from './notices';

export const PAGES = {
  lab: 'Lab',
  lessons: 'Lessons',
  inspect: 'Inspect',
  compare: 'Compare',
  bench: 'Bench',
  claims: 'Claims',
  glossary: 'Glossary',
};
export type Page = keyof typeof PAGES;

/** An address reads `#/page/item/part?query`. */
export interface Route {
  page: string;
  item?: string;
  part?: string;
  query: string;
}

export function currentRoute(): Route {
  const [path, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  const [page, item, part] = path.split('/');
  return { page: page || 'lab', item, part, query: query.join('?') };
}

export const useRoute = create<Route>(currentRoute);

addEventListener('popstate', () => useRoute.setState(currentRoute()));

useRoute.subscribe((now, before) => now.page !== before.page && dismissOutdated());

/** With `?embed`, a page is shown without the site's header, as for a slide. */
export function isEmbedded({ query }: Route): boolean {
  return new URLSearchParams(query).has('embed');
}

export function goTo(page: Page): void {
  location.hash = `/${page}`;
}
