import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, text) : text;
}

/** Users' text, with the control characters that would act on a terminal made visible. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Rows as aligned columns. */
export function formatColumns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export interface Progress {
  update(status: string): void;
  clear(): void;
}

/** One status line on a terminal, for work that takes long enough to notice. Silent in a pipe. */
export function createProgress(): Progress {
  let shown = false;
  let quietUntil = performance.now() + 200;
  return {
    update(status) {
      if (!process.stderr.isTTY || performance.now() < quietUntil) return;
      process.stderr.write(`\r\x1b[K${printable(status).slice(0, (process.stderr.columns || 80) - 1)}`);
      shown = true;
      quietUntil = performance.now() + 80;
    },
    clear() {
      if (shown) process.stderr.write('\r\x1b[K');
      shown = false;
    },
  };
}
