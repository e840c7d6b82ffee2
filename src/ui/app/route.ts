import { create } from 'zustand';

export const PAGES = {
  lab: 'Lab',
  inspect: 'Inspect',
  compare: 'Compare',
  bench: 'Bench',
  lessons: 'Lessons',
};
export type Page = keyof typeof PAGES;

/** An address reads `#/page/item?query`. */
export interface Route {
  page: string;
  item?: string;
  query: string;
}

export function currentRoute(): Route {
  const [path, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  const [page, item] = path.split('/');
  return { page: page || 'lab', item, query: query.join('?') };
}

export const useRoute = create<Route>(currentRoute);

addEventListener('popstate', () => useRoute.setState(currentRoute()));

export function goTo(page: Page): void {
  location.hash = `/${page}`;
}
