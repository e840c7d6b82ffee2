import { InputError } from './errors';

const strict = new TextDecoder('utf-8', { fatal: true });

/** A user's file as text. A lenient decoder would turn different names into the same run of U+FFFD. */
export function decodeText(bytes: Uint8Array | ArrayBuffer, decoder = strict, stream = false): string {
  try {
    return decoder.decode(bytes, { stream });
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(
      'It is not UTF-8 text. Save it again as UTF-8 (in Excel, as "CSV UTF-8"), or convert it with iconv.',
    );
  }
}
