// What the preview reports about a dashboard: all that a user would read or could click.

export interface Cell {
  text: string;
  color?: string;
  links: string[];
}

export interface PanelView {
  title: string;
  type: string;
  errors: string[];
  /** A stat's values, by their captions. */
  values: Record<string, Cell>;
  /** A table's or a bar chart's column titles, in their order. */
  columns: string[];
  /** Its rows, by column title. All of them, also those that are scrolled out of sight. */
  rows: Record<string, Cell>[];
  /** A graph's series, each with its last value. */
  series: Record<string, Cell>;
  /** What the page holds for this panel. */
  drawn: { text: string; links: string[] };
}

export interface View {
  variables: Record<string, string>;
  annotations: { time: number; title: string; text: string }[];
  panels: PanelView[];
}

declare global {
  interface Window {
    /** Settles once every query has been answered. Call the result when the page has been drawn. */
    loaded: Promise<() => View>;
  }
}
