/** A chart as a figure for a paper: always black on white and of one size, with its legend and a full caption. */
import { createRoot } from 'react-dom/client';
import { toCsv } from '../../../logs/report/csv';
import { download, fileStem } from '../download';
import { Drawing } from './Plot';
import { seriesTable, type ChartFormat, type PlotProps, type Series } from './series';

type Figure = PlotProps & { title: string };

const [WIDTH, HEIGHT, PADDING, LINE] = [640, 340, 16, 17];
const ZOOM = 1.2;
const PNG_SCALE = 3;
const FONT = 'Helvetica, Arial, sans-serif';
const INK = '#1a1a1a';
const PAPER = `--line: #c4c8ce; --mantine-color-dimmed: ${INK}; font-family: ${FONT}`;

const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;

function element(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.textContent = text;
  return node;
}

/** Any CSS colour as plain RGB, which every drawing program reads. */
function plainColour(colour: string): string {
  if (colour === 'none') return colour;
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(',')})`;
}

function widthOf(text: string, size: number): number {
  canvas.font = `${size}px ${FONT}`;
  return canvas.measureText(text).width;
}

function wrapped(text: string, size: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer, size) <= WIDTH) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** Draws the plot again out of sight, and gives a copy that needs none of the page's styles. */
async function plotOf(chart: Figure): Promise<SVGElement> {
  const holder = document.body.appendChild(document.createElement('div'));
  holder.style.cssText = `position: fixed; left: -200vw; width: ${WIDTH}px; height: ${HEIGHT}px; ${PAPER}`;
  holder.inert = true;
  const root = createRoot(holder);
  root.render(<Drawing {...chart} zoom={ZOOM} />);
  // recharts draws over several frames, and does not say when it is done.
  for (let last = '', still = 0; still < 3; last = holder.innerHTML) {
    await new Promise(requestAnimationFrame);
    still = holder.querySelector('text') && holder.innerHTML === last ? still + 1 : 0;
  }
  const plot = holder.querySelector('svg')!;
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
  root.unmount();
  holder.remove();
  return copy;
}

/** A series' sign in the legend, as the plot draws it. */
function keyOf(
  { colour, kind, dashed, points }: Series,
  x: number,
  y: number,
  hasLevels: boolean,
): SVGElement[] {
  const fill = plainColour(colour);
  if (kind === 'dots') return [element('circle', { cx: x + 10, cy: y, r: 3, fill })];
  const box = { x, y: y - 5, width: 20, height: 10, fill };
  if (kind === 'bar') return [element('rect', box)];
  const line = { x1: x, x2: x + 20, y1: y, y2: y, stroke: fill, 'stroke-width': 2.5 };
  return [
    ...(!hasLevels && points.some(({ low }) => low !== undefined)
      ? [element('rect', { ...box, 'fill-opacity': 0.16 })]
      : []),
    element('line', { ...line, 'stroke-dasharray': dashed ? '4 3' : 'none' }),
  ];
}

async function figureOf(chart: Figure, caption: string): Promise<SVGElement> {
  const parts: SVGElement[] = [];
  let [x, y] = [PADDING, PADDING + 12];
  const write = (text: string, size: number, more = {}): void =>
    void parts.push(element('text', { x, y, fill: INK, 'font-size': size, ...more }, text));
  write(chart.title, 15, { 'font-weight': 'bold' });
  y += LINE + 5;
  for (const series of chart.series.filter(({ points }) => points.length > 0)) {
    const name = series.right ? `${series.name} (right axis)` : series.name;
    const room = 42 + widthOf(name, 13);
    if (x > PADDING && x + room > PADDING + WIDTH) [x, y] = [PADDING, y + LINE];
    parts.push(...keyOf(series, x, y - 4.5, chart.xNames !== undefined));
    write(name, 13, { x: x + 26 });
    x += room;
  }
  const body = element('g', { transform: `translate(${PADDING} ${y + 8})` });
  body.append(await plotOf(chart));
  [x, y] = [PADDING, y + 14 + HEIGHT];
  for (const line of caption ? wrapped(caption, 12) : []) {
    y += LINE;
    write(line, 12);
  }
  const [width, height] = [WIDTH + 2 * PADDING, y + PADDING];
  const root = element('svg', { width, height, viewBox: `0 0 ${width} ${height}`, 'font-family': FONT });
  root.append(element('rect', { width, height, fill: 'white' }), ...parts, body);
  return root;
}

export async function exportChart(format: ChartFormat, chart: Figure, caption: string): Promise<void> {
  const name = `${fileStem(chart.title)}.${format}`;
  if (format === 'csv') return download(name, toCsv(seriesTable(chart)), 'text/csv');
  const svg = new XMLSerializer().serializeToString(await figureOf(chart, caption));
  if (format === 'svg') return download(name, svg, 'image/svg+xml');
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const picture = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  picture.getContext('2d')!.drawImage(image, 0, 0, picture.width, picture.height);
  download(name, await picture.convertToBlob(), 'image/png');
}
