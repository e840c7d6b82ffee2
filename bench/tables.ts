export function printTable(title: string, header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`### ${title}\n\n${lines.join('\n')}\n`);
}

/** Three significant digits, or a dash for what was not measured. */
export function figure(value: number | undefined, unit = ''): string {
  if (value === undefined || Number.isNaN(value)) return '–';
  return value.toLocaleString('en', { maximumSignificantDigits: 3 }) + unit;
}

export function times(numerator = NaN, denominator = NaN): string {
  const ratio = numerator / denominator;
  return Number.isNaN(ratio) ? '–' : `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
}

export function megabytes(bytes = NaN): string {
  return figure(bytes / 1e6, ' MB');
}
