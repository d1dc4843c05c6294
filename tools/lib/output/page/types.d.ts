// SPDX-License-Identifier: MIT
// The JSON that report_html.c and page_columns.c write. A null is unknown.

type Basis = 'measured' | 'inferred' | null;
type Maybe = number | null;

interface ColumnData { key: string; coding: 'plain' | 'step' | 'slot' | 'real'; size: number }
interface TrackData { kind: string; count: number; columns: ColumnData[] }
interface EngineData { name: string; row: Maybe; isCounted: boolean; isClass: boolean }
interface ProcessData { pid: number; name: string | null; label: string; cgroup: string | null }

// Its unit, its value, whether that is inferred, and the length of any range that it links to.
type CellData = [string, number | string | null, boolean, Maybe?];
interface TableData { title: string; linksTo: string | null; headings: string[]; rows: CellData[][]; count: number }

interface Distribution { count: Maybe; total_ns: Maybe; p50_ns: Maybe; p99_ns: Maybe; basis: Basis }
interface Usage { requests: Maybe; busy_percent: Maybe; busy_basis: Basis; latency: Distribution }
interface Finding { kind: string; time_ns: Maybe; duration_ns: Maybe; pid: Maybe; explanation: string }

interface ReportData {
  source: string;
  simulated: boolean;
  whole: boolean;
  filter: string | null;
  exit_status: Maybe;
  duration_ns: number;
  lost_events: Maybe;
  details: Record<string, string>;
  gpu: Usage;
  engines: Usage[];
  waits: Distribution;
  hangs: { time_ns: number; explanation: string }[];
  presents: { count: number; hitch_count: number }[] | null;
  frames: { count: number; gpu: Distribution } | null;
  counters: { name: string; pid: Maybe; process: string | null }[];
  findings: Finding[];
  notes: string[];
}

interface PageData {
  origin: number;
  start: number;
  seesAllWaits: boolean;
  seesAllExecution: boolean;
  engines: EngineData[];
  processes: ProcessData[];
  threads: [number, string][];
  tracks: TrackData[];
  tables: TableData[];
  report: ReportData;
}

// Debian 12's TypeScript is older than this.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> { constructor(format: string) }
