// Everything that passes between the build, the page and the worker.

/** A file under assets/, with the size and CRC-32 that the build saw. */
type Download = [file: string, size: number, crc: number];

/** Parameters, and sometimes views, as a link writes them. */
type Settings = Record<string, string>;
type Views = Record<string, { chosen: number; count: number }>;

interface Site {
  runtime: { lock: object; files: Record<string, Download> };
  models: Record<string, { title: string; files: Record<string, Download> }>;
  sources: Download;
  /** The stylesheet of each tool that has one. */
  styles: Record<string, string>;
  /** The worker that decodes a HEIC photo. */
  heic: Download;
  chapters: string[];
  small: string;
}

/** Written into the script by the build. */
declare const SITE: Site;

/** A figure's `data-spec`. */
interface Spec {
  /** The address, from the top of the site, of the page that the figure belongs to. */
  page: string;
  start: Settings;
  /** For what a link leaves out: the figure's own settings in a chapter, and the core's on its own page. */
  defaults: Settings;
  presets: Settings[];
  /** For each preset, the settings that its author wrote. */
  named: string[][];
  /** What the first preset on the small model names. */
  small: Settings | null;
  /** Every text that the book gives the figure. Any other is the reader's own. */
  texts: string[];
  rules: Rules;
  limits: Limits;
  views: Views;
  index: Download;
}

/** As `instruments/kit/rules.py` declares them. */
type Rule =
  | { is: "OneOf"; options: string[]; special: Record<string, string>; message: string }
  | { is: "Steps"; pattern: string; low: number; high: number | null; step: number; message: string }
  | { is: "Length"; unit: "characters" | "tokens"; low: number; high: number | null; message: string };

interface Rules {
  /** Only Python can check a parameter that has none. */
  parameters: Record<string, Rule[]>;
  views: Record<string, Rule>;
  unknown: string;
  replaced: string;
}

type Limits = Record<string, [low: number, high: number]>;

/** What a request came from. A bad value in the `typed` input is an error. Any other gives way to a good one,
 * with a note if its name is in `told`. */
interface Cause {
  typed?: string;
  told?: string[];
  notes?: string[];
}

/** A bad value is a problem if its name is in `firm`. Any other gives way to a good one. */
interface Question {
  instrument: string;
  settings: Settings;
  firm: string[];
  draw: boolean;
  edit?: Edit;
}

/** A reader's code: whole files, by names such as `model/transformer.py`. A new `run` imports them afresh.
 * With `checks`, the answer says only which of them pass. They may call the functions of the file `checked`. */
interface Edit {
  files: Record<string, string>;
  run: number;
  checks?: string[];
  checked?: string;
}

/** A line in a file of `instruments`, from 1. */
interface Spot {
  label: string;
  file: string;
  line: number;
}

/** What `SITE.sources` holds. A tour has the spots in one instrument's code. */
interface Sources {
  files: Record<string, { text: string; version: string }>;
  tours: Record<string, { shortcuts: Spot[]; functions: Spot[] }>;
}

/** A challenge's `data-challenge`. */
interface Challenge {
  title: string;
  figure: string;
  settings: Settings;
  place: Spot;
  checks: { words: string; test: string }[];
}

/** Where edited code went wrong. `words` are the `error`, with its place. */
interface Fault {
  file: string;
  line: number;
  error: string;
  words: string;
}

/** What else edited code may answer. It can forge any answer, so `code/sanitise.js` checks them. */
interface Edited {
  fault?: Fault;
  passed?: boolean[];
  /** The original code draws the very same. */
  same?: boolean;
}

/** The answer to a question. Without `draw` it has only the first four fields. */
interface Shown {
  state: Settings;
  notes: string[];
  /** Those of the notes that tell of a parameter's new value, by its name. */
  fitted: Record<string, string>;
  limits: Limits;
  readout: string;
  drawing: string;
  views: Views;
  tables: Table[];
  /** What the model heard, if the figure says: 16-bit samples in base 64. */
  sound?: string;
  /** Only where rude words have been masked. */
  unmasked?: Pick<Shown, "readout" | "drawing" | "views" | "tables">;
}

/** A figure's numbers. The first cell of a row names it. */
interface Table {
  title: string;
  columns: string[];
  rows: (string | number | null)[][];
}

type Missing = { missing: string[]; model: string };
type Answer = Shown | { problem: string } | Missing;

type ToWorker =
  | {
      kind: "start";
      confined: boolean;
      assets: string;
      lock: object;
      files: Record<string, ArrayBuffer>;
      models: Record<string, string[]>;
    }
  | { kind: "weights"; model: string; file: string; content: ArrayBuffer }
  | { kind: "ask"; question: Question };

/** Each message to the worker ends in one `done` or `failed`. */
type FromWorker =
  | { kind: "block"; layer: number; layers: number }
  | { kind: "print"; text: string }
  | { kind: "done"; answer?: Answer }
  | { kind: "failed"; error: string };

interface Progress {
  words: string;
  share?: number;
}
