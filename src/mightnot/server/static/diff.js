// The words that an edit removed and added.

const TOKEN = /(\s*)([\p{L}\p{N}\p{M}]+(?:['’-][\p{L}\p{N}\p{M}]+)*|<unk>|\S)/gu;

// A change of case alone, as when "Perhaps" comes first, is no edit.
const tokens = (text) =>
  [...text.matchAll(TOKEN)].map(([, space, word]) => ({ space, word, key: word.toLowerCase().replaceAll("’", "'") }));

// Runs of { kind: "same" | "del" | "ins", space, text }. Those that are not "del" join to give `after`.
export function diff(before, after) {
  const [old, fresh] = [tokens(before), tokens(after)];
  // shared[i][j] is the length of the longest common subsequence of old[i:] and fresh[j:].
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      shared[i][j] = old[i].key === fresh[j].key ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const runs = [];
  const add = (kind, { space, word }) => {
    if (runs.at(-1)?.kind === kind) runs.at(-1).text += space + word;
    else runs.push({ kind, space, text: word });
  };
  for (let i = 0, j = 0; i < old.length || j < fresh.length; ) {
    if (i < old.length && old[i].key === fresh[j]?.key) {
      add("same", fresh[j++]);
      i++;
    } else if (i < old.length && (j === fresh.length || shared[i + 1][j] >= shared[i][j + 1])) add("del", old[i++]);
    else add("ins", fresh[j++]);
  }
  return runs;
}
