/**
 * Takes the long strings out of a line of JSON, for `src/logs/read/skim.ts`. It checks them as `JSON.parse` and a
 * strict UTF-8 decoder would, and measures them. All else is copied, and left for those two to check.
 */
const QUOTE: u8 = 0x22;
const BACKSLASH: u8 = 0x5c;
const LESS_THAN: u8 = 0x3c;
const COLON: u8 = 0x3a;
/** Begins the string that takes a long one's place. */
const MARK: u8 = 0x7f;
const REFUSED: i32 = -1;

/** Of the string last scanned: its bytes less its UTF-16 units, and whether it has no "<" and no backslash. */
let surplus: usize = 0;
let isPlain = true;

function hexDigit(at: usize): i32 {
  const byte = <u32>load<u8>(at);
  if (byte - 0x30 < 10) return byte - 0x30;
  return (byte | 0x20) - 0x61 < 6 ? (byte | 0x20) - 0x57 : -1;
}

/** How many bytes the escape has, or 0 if JSON knows no such one. */
function escapeSize(at: usize): usize {
  const letter = load<u8>(at + 1);
  if (letter == BACKSLASH) isPlain = false;
  // The letters of "\/bfnrt, and then u.
  if (letter == QUOTE || letter == BACKSLASH || letter == 0x2f || letter == 0x62) return 2;
  if (letter == 0x66 || letter == 0x6e || letter == 0x72 || letter == 0x74) return 2;
  if (letter != 0x75) return 0;
  const unit =
    (hexDigit(at + 2) << 12) | (hexDigit(at + 3) << 8) | (hexDigit(at + 4) << 4) | hexDigit(at + 5);
  if (unit == BACKSLASH || unit == LESS_THAN) isPlain = false;
  return unit < 0 || unit == MARK ? 0 : 6;
}

/** How many bytes the character has, or 0 if it is not well-formed (the Unicode Standard, table 3-7). */
function characterSize(at: usize): usize {
  const first = load<u8>(at);
  const second = load<u8>(at + 1);
  if (first < 0xc2 || first > 0xf4 || (second & 0xc0) != 0x80) return 0;
  if (first < 0xe0) return 2;
  if ((load<u8>(at + 2) & 0xc0) != 0x80) return 0;
  if (first < 0xf0) return (first == 0xe0 && second < 0xa0) || (first == 0xed && second > 0x9f) ? 0 : 3;
  if ((load<u8>(at + 3) & 0xc0) != 0x80) return 0;
  return (first == 0xf0 && second < 0x90) || (first == 0xf4 && second > 0x8f) ? 0 : 4;
}

function among(bytes: v128, byte: u8): v128 {
  return i8x16.eq(bytes, i8x16.splat(byte));
}

/** Where the string that begins at `at` has its closing quote, or 0 if it is faulty. */
function closingQuote(at: usize): usize {
  surplus = 0;
  isPlain = true;
  while (true) {
    const bytes = v128.load(at);
    // As signed numbers, bytes outside ASCII are below the space too.
    const unusual = v128.or(i8x16.lt_s(bytes, i8x16.splat(0x20)), among(bytes, LESS_THAN));
    const stops = i8x16.bitmask(v128.or(unusual, v128.or(among(bytes, QUOTE), among(bytes, BACKSLASH))));
    if (stops == 0) {
      at += 16;
      continue;
    }
    at += ctz(stops);
    const byte = load<u8>(at);
    if (byte == QUOTE) return at;
    if (byte == LESS_THAN) isPlain = false;
    const size = byte == LESS_THAN ? 1 : byte == BACKSLASH ? escapeSize(at) : characterSize(at);
    if (size == 0) return 0;
    // Four bytes of UTF-8 make a surrogate pair.
    surplus += size == 4 ? 2 : size - 1;
    at += size;
  }
}

function nextQuote(at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const quotes = i8x16.bitmask(among(v128.load(at), QUOTE));
    if (quotes != 0) return min(end, at + ctz(quotes));
  }
  return end;
}

function isKey(after: usize, end: usize): bool {
  while (after < end && load<u8>(after) <= 0x20) after++;
  return load<u8>(after) == COLON;
}

/**
 * Copies the line to `out`, with `MARK` and its number in four letters for each value of over `longest` UTF-16 units.
 * Each of those gets four numbers in `table`: where it begins and ends, with its quotes, its length, and whether it is
 * plain. A zero must follow the line. It returns the end of the copy, or `REFUSED` for a faulty string, or one that
 * could be taken for a mark.
 */
export function abridge(line: usize, end: usize, out: usize, table: usize, longest: usize): i32 {
  let copied = line;
  let count = 0;
  for (let start = nextQuote(line, end); start < end;) {
    const close = closingQuote(start + 1);
    if (close == 0 || load<u8>(start + 1) == MARK) return REFUSED;
    const length = close - start - 1 - surplus;
    if (length > longest && !isKey(close + 1, end)) {
      v128.store(table + 16 * count, i32x4(<i32>start, <i32>close + 1, <i32>length, <i32>isPlain));
      memory.copy(out, copied, start + 1 - copied);
      out += start + 1 - copied;
      store<u8>(out, MARK);
      for (let digit = 0; digit < 4; digit++)
        store<u8>(out + 4 - digit, 0x40 + ((count >> (4 * digit)) & 15));
      count++;
      out += 5;
      copied = close;
    }
    start = nextQuote(close + 1, end);
  }
  memory.copy(out, copied, end - copied);
  return <i32>(out + end - copied);
}
