import { toCsv } from '../../../logs/report/csv';
import { download, fileStem } from '../download';
import type { ChartFormat, ChartProps } from './series';
import { seriesTable } from './series';

const PADDING = 12;
const LINE = 18;
const PNG_SCALE = 3;

function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.textContent = text;
  return node;
}

/** Any CSS colour as plain RGB, which every drawing program reads. */
function plainColour(colour: string): string {
  if (colour === 'none') return colour;
  const context = new OffscreenCanvas(1, 1).getContext('2d')!;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return `rgb(${context.getImageData(0, 0, 1, 1).data.slice(0, 3).join(',')})`;
}

/** A copy that needs none of the page's styles. */
function detached(plot: SVGSVGElement): SVGSVGElement {
  const copy = plot.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll<SVGElement>('*');
  plot.querySelectorAll<SVGElement>('*').forEach((node, index) => {
    for (const paint of ['fill', 'stroke'] as const) {
      if (!node.hasAttribute(paint) && !node.style[paint]) continue;
      copies[index].setAttribute(paint, plainColour(getComputedStyle(node)[paint]));
      copies[index].style.removeProperty(paint);
    }
  });
  copy.removeAttribute('style');
  return copy;
}

/** The plot with its title and legend, as one picture. */
function picture(
  { title, series }: ChartProps,
  container: HTMLElement,
): { svg: string; width: number; height: number } {
  const plot = container.querySelector('svg')!;
  const { color, backgroundColor } = getComputedStyle(container.closest('figure')!);
  const width = plot.clientWidth + 2 * PADDING;
  const parts = [
    element('text', { x: PADDING, y: PADDING + 12, fill: color, 'font-size': 14, 'font-weight': 600 }, title),
  ];
  let [x, y] = [PADDING, PADDING + 12 + LINE];
  for (const { name, colour } of series) {
    const room = 28 + 6 * name.length;
    if (x > PADDING && x + room > width) [x, y] = [PADDING, y + LINE];
    parts.push(
      element('rect', { x, y: y - 9, width: 10, height: 10, rx: 2, fill: plainColour(colour) }),
      element('text', { x: x + 14, y, fill: color, 'font-size': 11 }, name),
    );
    x += room;
  }
  const height = y + plot.clientHeight + 2 * PADDING;
  const body = element('g', { transform: `translate(${PADDING} ${y + PADDING})` });
  body.append(detached(plot));
  const root = element('svg', {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    'font-family': 'Inter, Helvetica, Arial, sans-serif',
  });
  root.append(element('rect', { width, height, fill: backgroundColor }), ...parts, body);
  return { svg: new XMLSerializer().serializeToString(root), width, height };
}

export async function exportChart(
  format: ChartFormat,
  chart: ChartProps,
  container: HTMLElement,
): Promise<void> {
  const name = `${fileStem(chart.title)}.${format}`;
  if (format === 'csv') return download(name, toCsv(seriesTable(chart)), 'text/csv');
  const { svg, width, height } = picture(chart, container);
  if (format === 'svg') return download(name, svg, 'image/svg+xml');
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, await canvas.convertToBlob(), 'image/png');
}
