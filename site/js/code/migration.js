// A draft from 0.2.0 holds whole files of that release. These changes fit it to the files around it today.

/** @type {Record<string, string>} */
const RENAMED = { "model/lessons.py": "model/training_data.py" };

const PAIRED = `from .kernel import ZERO, byte_dot


def paired_dot(x, codes):
    return byte_dot(x, codes, np.ones(codes.shape[0]), np.ones(codes.shape[1]))
`;
const CHOOSERS = `    choosers: tuple[str, ...] = ()  # [token]: READER, DICE or SETTINGS

    def plus(self, id, chooser):
        return Written((*self.ids, id), self.stamp, (*self.choosers, chooser))

    def first(self, count):
        return Written(self.ids[:count], self.stamp, self.choosers[:count])
`;

/** Old text, and what replaces it. `$&` stands for the old text. */
const CHANGES = [
  ["instruments.model.lessons", "instruments.model.training_data"],
  // model/matrices.py
  ["from .paired import ZERO, paired_dot\n", PAIRED],
  // kit/written.py
  ["\nclass Written(NamedTuple):", 'READER, DICE, SETTINGS = "", "d", "s"\n\n$&'],
  ["  # of the model and the text that they follow\n", `$&${CHOOSERS}`],
  ["Written(ids[:room], stamp)", "Written(ids[:room], stamp, (READER,) * room)"],
  ["Written(ids, stamp)", "Written(ids, stamp, (READER,) * len(ids))"],
];

/** @param {import("../figure/code-record.js").Draft} draft @returns {import("../figure/code-record.js").Draft} */
export const migrated = (draft) =>
  Object.fromEntries(
    Object.entries(draft).map(([file, { text, version }]) => [
      RENAMED[file] ?? file,
      { text: CHANGES.reduce((changed, [old, now]) => changed.replaceAll(old, now), text), version },
    ]),
  );
