// Everything that passes between the build, the page and the worker.

/** A file under assets/, with the size and CRC-32 that the build saw. */
type Download = [file: string, size: number, crc: number];

/** Parameters, and sometimes views, as a link writes them. */
type Settings = Record<string, string>;
type Views = Record<string, { chosen: number; count: number }>;

interface Site {
  worker: string;
  runtime: { loader: string; module: string; lock: object; files: Record<string, Download> };
  models: Record<string, { title: string; files: Record<string, Download> }>;
  sources: unknown;
  small: string;
  mostTokens: number;
}

/** Written into the script by the build. */
declare const SITE: Site;

/** A figure's `data-spec`. */
interface Spec {
  start: Settings;
  /** For what a link leaves out: the figure's own settings in a chapter, and the core's on its own page. */
  defaults: Settings;
  presets: Settings[];
  small: Settings | null;
  views: Views;
  index: Download;
}

/** A bad value is a problem if its name is in `firm`. Any other gives way to a good one. */
interface Question {
  instrument: string;
  settings: Settings;
  firm: string[];
  draw: boolean;
}

/** The answer to a question. Without `draw` it has only the first three fields. */
interface Shown {
  state: Settings;
  notes: string[];
  limits: Record<string, [low: number, high: number]>;
  readout: string;
  drawing: string;
  views: Views;
  tables: Table[];
}

/** A figure's numbers. The first cell of a row names it. */
interface Table {
  title: string;
  columns: string[];
  rows: (string | number | null)[][];
}

type Answer = Shown | { problem: string } | { missing: string[]; model: string };

type ToWorker =
  | {
      kind: "start";
      loader: string;
      module: string;
      lock: object;
      files: Record<string, ArrayBuffer>;
      models: Record<string, string[]>;
    }
  | { kind: "weights"; model: string; file: string; content: ArrayBuffer }
  | { kind: "ask"; question: Question };

/** Each message to the worker ends in one `done` or `failed`. */
type FromWorker =
  | { kind: "block"; layer: number; layers: number }
  | { kind: "done"; answer?: Answer }
  | { kind: "failed"; error: string };

interface Progress {
  words: string;
  share?: number;
}
