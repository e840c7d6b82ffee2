import { gunzipSync } from 'node:zlib';

/** A run file's content with its samples unpacked, as the manual tells other programs to do it. */
export function withPlainSamples(file) {
  const asList = (key, value) =>
    key === 'weights' ? [...new Float32Array(Uint8Array.from(Buffer.from(value, 'base64')).buffer)] : value;
  const samples = file.samples.map(({ packed, ...sample }) =>
    packed
      ? { ...sample, ...JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString(), asList) }
      : sample,
  );
  return { ...file, samples };
}

/**
 * What a frozen run file must hold once it is written again. Versions 1 and 2 gave a turn's return, baseline, scale and
 * weight beside its advantage. In version 1 they are its terms, and in version 2 they only repeated its terms.
 */
export function asStoredNow({ samples, ...file }) {
  const termsOf = ({ advantage, terms, weight, byToken, ...working }) => ({
    advantage,
    ...(byToken && { byToken }),
    terms: terms ?? { ...working, reweighting: weight },
  });
  const credited = samples.map((sample) => ({
    ...sample,
    credit: sample.credit.map((turns) => turns.map(termsOf)),
  }));
  return { ...file, version: 4, samples: credited };
}
