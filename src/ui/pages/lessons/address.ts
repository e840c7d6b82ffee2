import { pack, type Shelved } from './keeping/shelf';

/** Steps are counted from 0 here, and from 1 in the address. A teacher's lesson travels in it, so that it opens anywhere. */
export function stepAddress({ name, source, isOwn }: Shelved, index: number, embedded = false): string {
  const query = [...(embedded ? ['embed'] : []), ...(isOwn ? [`file=${pack(source)}`] : [])].join('&');
  return `#/lessons/${name}/${index + 1}${query && `?${query}`}`;
}
