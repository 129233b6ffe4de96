// What Python sends: the dataclasses of marks.py and scene.py, field for field.

export interface Tensor {
  data: Float32Array | Float64Array | Uint8Array;
  shape: number[];
}
type Timed = { at: Tensor | null };
export type Stroke = { colour: string; width: number; dash: "solid" | "dash" | "dot"; opacity: number };
type Places = { x: Tensor; y: Tensor };

export interface Line extends Timed, Stroke, Places {
  kind: "Line";
  label: string;
  trail: boolean;
  fill: number;
  arrow: boolean;
  snap: boolean;
  readings: string[];
  reads_as: string;
}
export interface Dots extends Timed, Places {
  kind: "Dots";
  colour: string;
  shape: string;
  size: number;
  hollow: boolean;
  opacity: number;
  label: string;
  snap: boolean;
  text: string[];
}
export interface Points extends Places {
  kind: "Points";
  pen: Tensor;
  is_test: Tensor;
  shade: Tensor | null;
}
export interface Bars extends Timed {
  kind: "Bars";
  values: Tensor;
  names: string[];
  colour: string;
  target: Tensor | null;
  base: number;
  scale: number;
  label: string;
}
export interface Pulls {
  kind: "Pulls";
  bars: Bars;
  lengths: Tensor;
  colour: string;
  side: number;
  label: string;
  grip: Tensor | null;
}

export interface Map extends Timed {
  kind: "Map";
  values: Tensor;
  colour: string;
  opacity: number;
  levels: number[];
  label: string;
}
export interface InverseLink {
  low: number;
  high: number;
  values: Tensor;
}
export interface Powers {
  origin: number;
  degree: number;
  places: number;
}

export interface Curve extends Timed, Stroke {
  kind: "Curve";
  across: Powers;
  terms: Tensor;
  weights: Tensor;
  inverse: InverseLink;
  errors: "" | "strokes" | "squares";
  label: string;
  reads_as: string;
}

export interface Field extends Timed, Stroke {
  kind: "Field";
  across: Powers | Tensor;
  up: Powers | Tensor;
  terms: Tensor;
  weights: Tensor;
  rule: "sign" | "largest" | "votes" | "each" | "value";
  pens: number[];
  names: string[];
  inverse: InverseLink | null;
  cut: Tensor | null;
  pairs: number[][];
  span: [number, number];
  hatched: boolean;
  filled: boolean;
  label: string;
}
export type Mark = Line | Dots | Points | { kind: "BoardPoints" } | Curve | Bars | Pulls | Map | Field;

export interface Axis {
  title: string;
  low: number;
  high: number;
  scale: "linear" | "log" | "root";
  ticks: [number, string][] | null;
}
export interface Text extends Timed {
  kind: "Text";
  text: string | string[];
  style: string;
}
export interface Plot {
  kind: "Plot";
  title: string;
  x: Axis;
  y: Axis;
  marks: Mark[];
  height: number;
  square: boolean;
  colour: string;
  aside: Text | null;
  action: "" | "draw" | "pick" | "weigh";
  sets: string;
  legend: boolean;
  has_handles: boolean;
  hint: string;
}
export interface Readout {
  kind: "Readout";
  name: string;
  value: Text;
}
export interface Table extends Timed {
  kind: "Table";
  header: string[];
  rows: (string | string[])[][];
  title: string;
  colours: string[];
}
export interface Button {
  kind: "Button";
  label: string;
  sets: Record<string, unknown>;
  help: string;
  style: "plain" | "primary" | "chip";
  is_pressed: boolean | null;
  is_enabled: boolean;
  colour: string;
}

export interface Group {
  kind: "Row" | "Column";
  children: Node[];
  shares?: number[];
  narrowest?: number;
}
export type Node = Plot | Text | Readout | Table | Button | Group;

export interface Clock {
  key: string;
  name: string;
  labels: string[];
  seconds: number;
  position: number | null;
  sets: string;
  values: number[];
  paused: number;
  goes_on: boolean;
  locked: boolean;
}
export interface Drawing {
  added: number[][];
  erased: number[];
  cleared: boolean;
}
export interface DrawingBoard {
  key: string;
  window: [number, number, number, number];
  base: Points;
  rows: Tensor;
  drawing: Drawing;
  class_names: string[];
  classes: number;
  fitted_points: number;
  has_levels: boolean;
  zoom_key: string;
  zoom: number[] | null;
}

export interface Hand {
  board: string;
  parameters: Tensor;
  mean: Tensor;
  scale: Tensor;
  basis: Tensor;
  cut: number;
  coefficients: Tensor;
  chosen: number;
}
export interface Slide {
  title: string;
  position: number;
  count: number;
  plots: number[];
}
export interface Collecting {
  page: string;
  refusal: string;
}
export interface Payload {
  scene: {
    body: Node;
    summary: string;
    clock: Clock | null;
    board: DrawingBoard | null;
    headline: Text[];
    actions: Button[];
    hand: Hand | null;
    waiting: boolean;
    step: string;
    slide: Slide | null;
    collecting: Collecting | null;
  };
  revision: number;
  language: string;
  words: Record<string, string>;
  pens: { colour: string; shape: string }[];
  shades: [string, string];
  grid: number;
  mostPoints: number;
}

// What the keeper exchanges with keeping.py, and what it stores.

export interface Edit {
  revision: number;
  step: string;
  name: string;
  value: unknown;
}
export interface WorkRecord {
  run: number;
  kept: { work: string; revision: number };
  lessons: Record<string, unknown>;
  query: Record<string, string>;
  isChanged: boolean;
  isStopped: boolean;
  language: string;
  words: Record<string, string>;
  pages: string[];
}
export interface TabRecord {
  era: string | null;
  record: WorkRecord | null;
  isChanged: boolean;
  edits: Edit[];
  revision: number;
}
export interface UndoHistory {
  drawing: Drawing;
  past: Drawing[];
  future: Drawing[];
}
export type Command = "" | "stop" | "run" | "resend";
export type Send = (message: object) => void;
export interface Component<Data> {
  data: Data;
  parentElement: HTMLElement;
  setTriggerValue(name: string, value: unknown): void;
}

// What the modules pass to each other.

export interface Point {
  x: number;
  y: number;
  pen: number;
  isTest: boolean;
  shade?: number;
}
export interface Theme {
  ink: string;
  muted: string;
  paper: string;
  font: string;
  zoom: number;
}
export interface Scale {
  (value: number): number;
  invert(pixel: number): number;
}
/** Where and when a mark is drawn. Pixels are counted from the top left of the data area. */
export interface View {
  x: Scale;
  y: Scale;
  width: number;
  height: number;
  time: number;
  theme: Theme;
  payload: Payload;
  points: Point[];
  isZoomed: boolean;
  isRough: boolean; // whether what moves is drawn more coarsely
}
/** A part of the page that shows one node of the scene. */
export interface Block {
  element: HTMLElement;
  set(node: Node): void;
  show(time: number): void;
  dispose?(): void;
}
