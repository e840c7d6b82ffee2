/** Every lesson that can be opened: those of the lab, and a teacher's own, from a file or a link. */
import { deflateSync, inflateSync } from 'fflate';
import * as z from 'zod';
import { attempt, InputError } from '../../../../core/errors';
import { cached } from '../../../../core/lists';
import { deriveSeed } from '../../../../core/rng';
import { decodeText } from '../../../../core/text';
import { COURSE, FURTHER, LECTURE } from '../course';
import type { Lesson } from '../format/lesson';
import { LARGEST_LESSON, readLesson } from '../format/read';
import { store, useStored } from './stored';

export interface Shelved {
  /** In its address. */
  name: string;
  /** The file. */
  source: string;
  lesson: Lesson;
  isOwn: boolean;
}

const OWN_KEY = '/own/';
const read = new Map<string, Shelved>();

function shelved(name: string, source: string, isOwn: boolean): Shelved {
  return cached(read, name, () => ({ name, source, isOwn, lesson: readLesson(source) }));
}

const builtIn = (files: Record<string, string>): Shelved[] =>
  Object.entries(files).map(([name, source]) => shelved(name, source, false));

export const lectures = (): Shelved[] => builtIn(LECTURE);
export const courseLessons = (): Shelved[] => builtIn(COURSE);
export const furtherLessons = (): Shelved[] => builtIn(FURTHER);

export function ownLessons(stored: Record<string, unknown>): Shelved[] {
  return Object.entries(stored).flatMap(([key, source]) => {
    if (!key.startsWith(OWN_KEY) || typeof source !== 'string') return [];
    return attempt(() => shelved(key.slice(OWN_KEY.length), source, true)) ?? [];
  });
}

export function findLesson(name: string): Shelved | undefined {
  const source = new Map(Object.entries({ ...LECTURE, ...COURSE, ...FURTHER })).get(name);
  return source
    ? shelved(name, source, false)
    : ownLessons(useStored.getState()).find((own) => own.name === name);
}

/** Its name comes from its text, so that answers never outlive the questions that they were given to. */
export function ownLesson(source: string): Shelved {
  return shelved(`own-${[0, 1].map((seed) => deriveSeed(seed, source).toString(36)).join('')}`, source, true);
}

export const shelve = ({ name, source }: Shelved): void => store(OWN_KEY + name, source);
export const unshelve = (name: string): void => store(OWN_KEY + name, undefined);

export async function readLessonFile(file: File): Promise<Shelved> {
  if (file.size > LARGEST_LESSON)
    throw new InputError(`A lesson may be at most ${LARGEST_LESSON / 1000} kB.`);
  return ownLesson(decodeText(await file.arrayBuffer()));
}

/** A lesson's text, for a link. */
export function pack(source: string): string {
  return z.util.uint8ArrayToBase64url(deflateSync(new TextEncoder().encode(source)));
}

export function unpack(packed: string): string {
  try {
    // The fixed buffer bounds what a short link can unpack to.
    const out = new Uint8Array(LARGEST_LESSON + 1);
    return decodeText(inflateSync(z.util.base64urlToUint8Array(packed), { out }));
  } catch {
    throw new InputError('It is damaged or cut short. Ask for the whole link, or for the lesson file.');
  }
}

/** Steps are counted from 0 here, and from 1 in the address. A teacher's lesson travels in it, so that it opens anywhere. */
export function stepAddress({ name, source, isOwn }: Shelved, index: number, embedded = false): string {
  const query = [...(embedded ? ['embed'] : []), ...(isOwn ? [`file=${pack(source)}`] : [])].join('&');
  return `#/lessons/${name}/${index + 1}${query && `?${query}`}`;
}
