import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import {
  type Cell,
  cellText,
  type Column as PlainColumn,
  toCsv,
  toMarkdown,
} from '../../charts/table.ts';
import { checksum } from '../../engine/link.ts';
import { define } from '../define.ts';
import { saveFile } from '../figure/save.ts';
import { progressLine } from '../frame/progress-line.ts';
import type { Work } from '../state/answer.ts';
import { Latest } from '../state/latest.ts';
import { baseStyles } from '../style/styles.ts';

export interface Column<Row> {
  label: string;
  /** Shown in place of the label, which the saved files keep. */
  heading?: unknown;
  /** What is saved, and what is shown unless there is a `cell`. */
  value(row: Row): Cell;
  cell?(row: Row): unknown;
  /** How its numbers read to people; such a column is aligned right. CSV keeps every digit. */
  format?: (value: number) => string;
  /** Makes the heading a button that fires `sort` with this key. */
  sortKey?: string;
  /** `saved` keeps a column to the files, and `wide` hides it on a phone. */
  only?: 'saved' | 'wide';
}

/** A table that saves as CSV and Markdown. With `selected` set, a row fires `choose`. */
class DataTable<Row> extends LitElement {
  static override properties = {
    name: {},
    caption: {},
    columns: { attribute: false },
    rows: { attribute: false },
    selected: { attribute: false },
    sort: { attribute: false },
  };
  /** How a saved file's name begins. A hash of the table follows, so that no other takes it. */
  declare name: string;
  declare caption: string;
  declare columns: Column<Row>[];
  declare rows: Row[];
  /** The chosen row's index, or -1 for none. */
  declare selected: number | undefined;
  declare sort: { key: string; descending: boolean } | undefined;
  /** Fetches the rows to save, where `rows` is only one page of them. */
  declare allRows: ((work: Work) => Promise<Row[]>) | undefined;
  private readonly saving = new Latest<void>(() => this.requestUpdate());

  static override styles = [
    baseStyles,
    css`
      .scroll { position: relative; overflow-x: auto; container-type: inline-size; }
      table { width: 100%; border-collapse: collapse; font-size: 13.5px;
        font-variant-numeric: tabular-nums; }
      th, td { padding: 7px 10px; text-align: left; vertical-align: baseline; }
      th { border-bottom: 1px solid var(--ss-faint); color: var(--ss-muted); font-size: 12.5px;
        font-weight: 500; vertical-align: bottom; }
      td { border-bottom: 1px solid var(--ss-rule); }
      .numeric { text-align: right; }
      td.numeric { white-space: nowrap; }
      table button { min-height: 24px; padding: 0; border: 0; text-align: inherit; }
      th button { display: inline-flex; align-items: end; }
      table button[aria-pressed] { background: none; }
      th[aria-sort] { color: var(--ss-ink); }
      th[aria-sort='ascending'] button::after { content: '\\a0↑' / ''; }
      th[aria-sort='descending'] button::after { content: '\\a0↓' / ''; }
      .choosable { cursor: pointer; }
      .choosable:hover, .chosen { background: var(--ss-wash); }
      .chosen td:first-child { box-shadow: inset 2px 0 var(--ss-accent); }
      .share { margin-left: 8px; background: var(--ss-rule); fill: var(--ss-accent); vertical-align: 2px; }
      small { display: block; color: var(--ss-muted); font-size: 12px; }
      th small { font-weight: 400; }
      td .problem { color: var(--ss-muted); font-size: 12.5px; font-style: italic; }
      .row { margin-top: 4px; gap: 4px 12px; color: var(--ss-muted); font-size: 12.5px; }
      slot { display: block; flex: 1 1 200px; }
      @container (width < 560px) {
        .wide { display: none; }
        th, td { padding-inline: 6px; }
      }
    `,
  ];

  private save(ending: 'csv' | 'md'): void {
    this.saving.ask(async (signal, onProgress) =>
      this.write(ending, (await this.allRows?.({ signal, onProgress })) ?? this.rows),
    );
  }

  private write(ending: 'csv' | 'md', rows: Row[]): void {
    const text = (ending === 'csv' ? toCsv : toMarkdown)({
      columns: this.columns.map(plain),
      rows: rows.map((row) => this.columns.map((column) => column.value(row))),
    });
    // Excel reads a CSV as UTF-8 only after a byte order mark.
    const parts = ending === 'csv' && /\P{ASCII}/u.test(text) ? ['\ufeff', text] : [text];
    saveFile(`${this.name || 'table'}-${checksum(text)}.${ending}`, new Blob(parts));
  }

  private fire(type: 'sort' | 'choose', detail: string | number | undefined): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  private heading(column: Column<Row>): TemplateResult {
    const { sortKey, heading: label = column.label } = column;
    const order = this.sort?.descending ? 'descending' : 'ascending';
    const sorted = sortKey && sortKey === this.sort?.key;
    return html`<th scope="col" class=${classesOf(column)} aria-sort=${sorted ? order : nothing}>${
      sortKey ? html`<button @click=${() => this.fire('sort', sortKey)}>${label}</button>` : label
    }</th>`;
  }

  private line(columns: Column<Row>[], row: Row, index: number): TemplateResult {
    const choosable = this.selected !== undefined;
    const chosen = index === this.selected;
    const cells = columns.map((column, place) => {
      const content = column.cell ? column.cell(row) : cellText(column.value(row), plain(column));
      return html`<td class=${classesOf(column)}>${
        choosable && place === 0
          ? html`<button aria-pressed=${chosen}>${content}</button>`
          : content
      }</td>`;
    });
    return html`<tr class="${choosable ? 'choosable' : ''} ${chosen ? 'chosen' : ''}"
      @click=${() => this.fire('choose', index)}>${cells}</tr>`;
  }

  protected override render(): TemplateResult {
    const columns = this.columns.filter((column) => column.only !== 'saved');
    const { problem } = this.saving;
    const saver = (ending: 'csv' | 'md', format: string): TemplateResult =>
      html`<button class="link" aria-label="Save as ${format}: ${this.caption}"
        @click=${() => this.save(ending)}>${format}</button>`;
    return html`
      <div class="scroll" tabindex="0" role="group" aria-label=${this.caption}>
        <table>
          <caption class="spoken">${this.caption}</caption>
          <thead><tr>${columns.map((column) => this.heading(column))}</tr></thead>
          <tbody>${this.rows.map((row, index) => this.line(columns, row, index))}</tbody>
        </table>
      </div>
      <div class="row"><slot></slot>${saver('csv', 'CSV')} ${saver('md', 'Markdown')}</div>
      ${progressLine(this.saving, ', so the table is not saved')}
      ${problem && html`<p class="problem" role="alert">The table was not saved: ${problem.message}</p>`}`;
  }
}

function plain<Row>({ label, format }: Column<Row>): PlainColumn {
  return { label, format };
}

function classesOf<Row>(column: Column<Row>): string {
  return `${column.format ? 'numeric' : ''} ${column.only ?? ''}`;
}

define('ss-table', DataTable);
