import { create } from 'zustand';
import { dismissOutdated } from './notices';

export const PAGES = {
  papers: 'Three papers',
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
  // Settings with no page are a run's.
  return { page: page || (query.length > 0 ? 'lab' : 'papers'), item, part, query: query.join('?') };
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

/** Changes one part of the address's query, with no new entry in the history. Null removes it. */
export function setParam(name: string, value: string | null): void {
  const { page, item, part, query: old } = currentRoute();
  const params = new URLSearchParams(old);
  if (value === null) params.delete(name);
  else params.set(name, value);
  const query = params.toString();
  const path = [page, item, part].filter(Boolean).join('/');
  history.replaceState(history.state, '', `#/${path}${query && `?${query}`}`);
  useRoute.setState(currentRoute());
}

export function useParam(name: string): string | null {
  return useRoute(({ query }) => new URLSearchParams(query).get(name));
}
