// Reports count code points, and the browser counts UTF-16 units: two for an emoji or for 𠮷.

/** Gives each sentence its `from` and `to` in the editor, and its `words` with their reasons. */
export function locate(report, text) {
  const toUnits = converter(text);
  const span = ({ start, end }) => ({ from: toUnits(start), to: toUnits(end) });
  const sentences = report.sentences.map((sentence) => {
    const words = new Map();
    for (const reason of sentence.reasons.filter((each) => !isAboutSentence(each))) {
      const { from, to } = span(reason);
      // The message has the word without markup, except where it quotes one character.
      const quoted = reason.kind !== "rare_character" && reason.message.match(/“(.*[^…])”/)?.[1];
      if (!words.has(from)) {
        words.set(from, { from, to, text: quoted || text.slice(from, to), reasons: [] });
      }
      words.get(from).reasons.push(reason);
    }
    return { ...sentence, ...span(sentence), words: [...words.values()] };
  });
  return { ...report, sentences };
}

export const isAboutSentence = (reason) => !reason.message.startsWith("“");
export const isRare = (word) => word.reasons.some(({ kind }) => kind.startsWith("rare_"));

function converter(text) {
  const pairs = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(({ index }, n) => index - n);
  return (offset) => {
    let [low, high] = [0, pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return offset + low;
  };
}
