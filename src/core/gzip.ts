/** fflate's gunzip, with the checksum that it leaves out. Without that, most damage gives wrong bytes and no error. */
import CRC32 from 'crc-32';
import { Gunzip, gunzipSync } from 'fflate';
import { InputError } from './errors';

/** A member ends with its content's checksum, and then its length. */
const TRAILER = 8;
/** How far before the latest bytes a trailer may lie, as a member is noticed only once its header is whole. */
const LONGEST_HEADER = 2 ** 17;

function trailerBefore(bytes: Uint8Array, end: number): { checksum: number; length: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset + end - TRAILER, TRAILER);
  return { checksum: view.getInt32(0, true), length: view.getUint32(4, true) };
}

/** `gunzipped` unpacks no more than this. */
export const statedLength = (packed: Uint8Array): number => trailerBefore(packed, packed.length).length;

export function gunzipped(packed: Uint8Array): Uint8Array {
  const content = gunzipSync(packed);
  if (CRC32.buf(content) !== trailerBefore(packed, packed.length).checksum)
    throw new Error('it does not match its checksum');
  return content;
}

/** For a file of any number of members. Damage is an InputError, and a file that may only be cut off is another error. */
export class CheckedGunzip {
  private readonly gunzip: Gunzip;
  private recent = new Uint8Array();
  private pushed = 0;
  private member = { checksum: 0, length: 0 };

  constructor(onData: (bytes: Uint8Array) => void) {
    this.gunzip = new Gunzip((bytes) => {
      const { checksum, length } = this.member;
      this.member = { checksum: CRC32.buf(bytes, checksum), length: (length + bytes.length) >>> 0 };
      onData(bytes);
    });
    this.gunzip.onmember = (offset) => this.check(offset, false);
  }

  private check(end: number, isLast: boolean): void {
    const stated = trailerBefore(this.recent, this.recent.length - (this.pushed - end));
    if (isLast && stated.length !== this.member.length) throw new Error('it does not have its stated length');
    if (stated.checksum !== this.member.checksum)
      throw new InputError(
        'Its compressed data is damaged: it does not match its checksum. Copy the file again.',
      );
    this.member = { checksum: 0, length: 0 };
  }

  push(bytes: Uint8Array, isLast: boolean): void {
    const before = this.recent.subarray(-LONGEST_HEADER);
    this.recent = new Uint8Array(before.length + bytes.length);
    this.recent.set(before);
    this.recent.set(bytes, before.length);
    this.pushed += bytes.length;
    this.gunzip.push(bytes, isLast);
    if (isLast) this.check(this.pushed, true);
  }
}
