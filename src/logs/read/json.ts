import { InputError } from '../../core/errors';
import { decodeText } from '../../core/text';

export const MAX_DEPTH = 128;

const NUMBER = /-?\d[\d.eE+-]*/y;

function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return quote;
  }
  return text.length;
}

/**
 * Makes Python's JSON valid. Bare NaN and Infinity become the strings that name them, so that they read
 * as missing. A whole number that a float would round becomes text, so that ids stay exact. Absurd nesting is
 * an InputError, before any of it is built.
 */
export function mendJson(text: string): string {
  let mended = '';
  let copied = 0;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = closingQuote(text, index);
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{') {
      if (++depth > MAX_DEPTH) throw new InputError(`It nests more than ${MAX_DEPTH} levels deep.`);
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      NUMBER.lastIndex = index;
      const number = NUMBER.exec(text)?.[0] ?? character;
      if (/^-?\d{16,}$/.test(number) && !Number.isSafeInteger(Number(number))) {
        mended += `${text.slice(copied, index)}"${number}"`;
        copied = index + number.length;
      }
      index += number.length - 1;
    } else if (character === 'N' || character === 'I') {
      const word = character === 'N' ? 'NaN' : 'Infinity';
      if (!text.startsWith(word, index)) continue;
      const start = text[index - 1] === '-' ? index - 1 : index;
      const end = index + word.length;
      mended += `${text.slice(copied, start)}"${text.slice(start, end)}"`;
      copied = end;
    }
  }
  return mended + text.slice(copied);
}

export function parseJson(text: string): unknown {
  return JSON.parse(mendJson(text));
}

/** Whether it holds a rounded whole number, or nests too deep. Walking the value costs far less than walking its text. */
function needsMending(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (depth > MAX_DEPTH) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (needsMending(item, depth + 1)) return true;
  } else
    for (const name in value)
      if (needsMending((value as Record<string, unknown>)[name], depth + 1)) return true;
  return false;
}

/** As `parseJson`, but quick where nothing needs mending. */
export function parseLine(text: string): unknown {
  try {
    const value = JSON.parse(text);
    if (!needsMending(value, 1)) return value;
  } catch {
    // It may be Python's JSON.
  }
  return parseJson(text);
}

/** Once a decoder has streamed, Node gives its work to ICU: twice as fast on most text, and far slower on ASCII. */
const forAccents = new TextDecoder('utf-8', { fatal: true });
forAccents.decode(new Uint8Array(), { stream: true });
let wasAscii = true;

/** Undefined for a blank line. Trimming also drops the byte order marks that joining files leaves in the middle. */
export function parseBytes(bytes: Uint8Array): unknown {
  const whole = decodeText(bytes, wasAscii ? undefined : forAccents);
  wasAscii = whole.length === bytes.length;
  const text = whole.trim();
  return text === '' ? undefined : parseLine(text);
}

/** JSON text with the letters that Python's `json.dumps` escapes written out. It is the same JSON. */
export function unescaped(json: string): string {
  if (!json.includes('\\u')) return json;
  return json.replace(/\\\\|\\u(?!00[0-9])([0-9a-f]{4})/gi, (escape, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : escape,
  );
}

/** A value that some writers encode a second time. Text that is not JSON stays as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseLine(value);
  } catch {
    return /^[\s[{]+'/.test(value) ? fromPython(value) : value;
  }
}

const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', nan: 'null' };

/** pandas writes a list of messages into a CSV as Python prints it. */
function fromPython(text: string): unknown {
  const escaped = (found: string): string =>
    found === '"'
      ? '\\"'
      : found === "\\'"
        ? "'"
        : found.startsWith('\\x')
          ? `\\u00${found.slice(2)}`
          : found.startsWith('\\U')
            ? String.fromCodePoint(parseInt(found.slice(2), 16))
            : found;
  try {
    return parseLine(
      text.replace(
        /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|True|False|None|nan/g,
        (token) =>
          PYTHON_WORDS[token] ?? `"${token.slice(1, -1).replace(/\\x\w\w|\\U\w{8}|\\.|"/g, escaped)}"`,
      ),
    );
  } catch {
    return text;
  }
}
