import { maximum, minimum } from '../../core/math';
import { figure } from '../diagnose/finding';
import { markup, type Markup } from './markup';

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [420, 170, 46, 10, 34];

/** A line over steps, as SVG that needs no script. `marks` are steps to point out. */
export function lineChart(
  title: string,
  points: [number, number | null][],
  marks: number[] = [],
  write = figure,
): Markup {
  const drawn = points.filter((point): point is [number, number] => point[1] !== null);
  if (drawn.length < 2) return markup``;
  const [first, last] = [drawn[0][0], drawn.at(-1)![0]];
  const [low, high] = [
    Math.min(0, minimum(drawn.map(([, y]) => y))),
    maximum(
      drawn.map(([, y]) => y),
      0,
    ),
  ];
  const x = (step: number): string =>
    (LEFT + ((WIDTH - LEFT - 12) * (step - first)) / (last - first)).toFixed(1);
  const y = (value: number): string =>
    (HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * (value - low)) / (high - low || 1)).toFixed(1);
  const levels = [...new Set([low, (low + high) / 2, high])];
  return markup`<figure><figcaption>${title}</figcaption><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title} by step">
${levels.map((level) => markup`<path class="grid" d="M${LEFT} ${y(level)}H${WIDTH - 12}"/><text x="${LEFT - 5}" y="${y(level)}" dy="4" text-anchor="end">${write(level)}</text>`)}
${marks.map((step) => markup`<path class="mark" d="M${x(step)} ${TOP}V${HEIGHT - BOTTOM}"/>`)}
${[...new Set([first, ...marks, last])].map((step) => markup`<text x="${x(step)}" y="${HEIGHT - BOTTOM + 14}" text-anchor="middle">${step}</text>`)}
<text x="${(WIDTH + LEFT) / 2}" y="${HEIGHT - 3}" text-anchor="middle">Step</text>
<polyline points="${drawn.map(([step, value]) => `${x(step)},${y(value)}`).join(' ')}"/></svg></figure>`;
}
