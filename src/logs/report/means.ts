/** The report on a log that has only means by step. */
import { ONLY_MEANS, verdictOf, type MeansInsight } from '../inspect/means';
import { lineChart } from './chart';
import { markup } from './markup';
import { reportPage } from '.';

const MOST_CHARTS = 24;

export function writeMeansReport(name: string, insight: MeansInsight, warnings: string[]): string {
  const { curves, steps, changes, findings, recipes } = insight;
  const charts = curves.slice(0, MOST_CHARTS).map((curve) =>
    lineChart(
      curve.name,
      curve.points.filter(([, value]) => Number.isFinite(value)),
      changes.filter(({ measure }) => measure === curve.name).map(({ step }) => step),
    ),
  );
  return reportPage(
    name,
    `Means by step: ${steps.length.toLocaleString('en')} steps`,
    markup`<h2>Findings</h2>${findings.length === 0 && markup`<p>${verdictOf(insight)}</p>`}
${findings.map(({ severity, title, detail }) => markup`<article class="${severity}"><h3>${title} <small>${severity}</small></h3><p>${detail}</p></article>`)}
<h2>Over time</h2><div class="charts">${charts}</div>
${curves.length > MOST_CHARTS && markup`<p class="dim">${curves.length - MOST_CHARTS} more curves are left out.</p>`}
<h2>To see why, log the rollouts</h2><p>${ONLY_MEANS}</p>
${recipes.map(({ trainer, lines }) => markup`<small>${trainer}</small><pre>${lines}</pre>`)}`,
    warnings,
  );
}
