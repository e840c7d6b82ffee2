/**
 * What a frozen run file must hold once it is written again. Versions 1 and 2 gave a turn's return, baseline, scale and
 * weight beside its advantage. In version 1 they are its terms, and in version 2 they only repeated its terms.
 */
export function asStoredNow({ samples, ...file }) {
  const termsOf = ({ advantage, terms, weight, ...working }) => ({
    advantage,
    terms: terms ?? { ...working, reweighting: weight },
  });
  const credited = samples.map((sample) => ({
    ...sample,
    credit: sample.credit.map((turns) => turns.map(termsOf)),
  }));
  return { ...file, version: 3, samples: credited };
}
