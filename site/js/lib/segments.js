// Cuts text into letters or sentences.

/** Near enough, for Firefox before 125, which has no Intl.Segmenter. */
const ROUGHLY = {
  grapheme: /\p{RI}{2}|.(?:\p{M}|\p{EMod}|\u200d.)*/gsu,
  sentence: /.+?(?:[.!?]["'”’)]*\s+(?![\s\p{Ll}])|$)/gsu,
};

/** @param {string} text @param {keyof typeof ROUGHLY} granularity @returns {{segment: string, index: number}[]} */
export const segments = (text, granularity) =>
  "Segmenter" in Intl
    ? [...new Intl.Segmenter("en", { granularity }).segment(text)]
    : Array.from(text.matchAll(ROUGHLY[granularity]), ({ 0: segment, index }) => ({ segment, index }));
