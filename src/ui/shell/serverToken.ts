/** The token in the address that the local server printed. It leaves the address at once, so that no copied link holds it. */

/** By path, within an origin's storage, so that a reload and a second tab find it. */
const KEY = `server token ${location.pathname}`;

const address = new URL(location.href);
const given = address.searchParams.get('token');
if (given) {
  localStorage.setItem(KEY, given);
  address.searchParams.delete('token');
  history.replaceState(null, '', address);
}

/** The address of one of the server's guarded routes, relative to the page. */
export function guardedAddress(route: string): string {
  const url = new URL(route, document.baseURI);
  url.searchParams.set('token', localStorage.getItem(KEY) ?? '');
  return url.href;
}
