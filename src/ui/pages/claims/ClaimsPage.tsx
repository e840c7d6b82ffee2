import { Anchor, Stack, Tabs, Text, Title, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { PAPERS } from '../../../experiments/results/claims';
import { DIALS, type PaperName } from '../../../experiments/results/dials';
import DialChart from '../../components/comparison/DialChart';
import type { Claim } from '../../../experiments/results/claim';
import { VERDICT_RULE } from '../../../experiments/verdict';
import { useRoute } from '../../shell/route';
import classes from './Claims.module.css';
import { TrialRow } from './TrialRow';

function ClaimCard({ claim }: { claim: Claim }): ReactNode {
  return (
    <section className={`card ${classes.claim}`} aria-label={claim.text}>
      <div>
        <Title order={2} size="md">
          {claim.text}
        </Title>
        <Text size="sm" c="dimmed" mt={4}>
          In the paper: {claim.there}
        </Text>
      </div>
      <div>
        <table className={classes.trials} aria-label="Measured here">
          <thead>
            <tr>
              <th>Measured here</th>
              <th>Method</th>
              <th>Strongest control</th>
              <th>Difference</th>
              <th>The claim</th>
              <th>
                <VisuallyHidden>Run again</VisuallyHidden>
              </th>
            </tr>
          </thead>
          {claim.trials.map((trial, index) => (
            <TrialRow key={index} claim={claim} trial={trial} />
          ))}
        </table>
        {claim.note && (
          <Text size="sm" mt="xs">
            {claim.note}
          </Text>
        )}
      </div>
    </section>
  );
}

function DialCard({ paper }: { paper: PaperName }): ReactNode {
  return (
    <section className={`card ${classes.claim}`} aria-label="When does it help?">
      <div>
        <Title order={2} size="md">
          When does it help?
        </Title>
        <Text size="sm" c="dimmed" mt={4}>
          {DIALS[paper].text} From left to right, the weakness grows.
        </Text>
      </div>
      <Stack gap="xs" miw={0}>
        <DialChart paper={paper} />
      </Stack>
    </section>
  );
}

/** Each claim of the three papers, beside what the lab measures and its control. */
export default function ClaimsPage(): ReactNode {
  const item = useRoute((route) => route.item) ?? '';
  const shown = Object.hasOwn(PAPERS, item) ? item : 'cod';
  const { idea, arxiv, claims } = PAPERS[shown];
  return (
    <div className={classes.page}>
      <Title order={1} size="h3">
        Do the papers' claims hold here?
      </Title>
      <Text size="sm" maw="60rem">
        The papers train models of 7 or 8 billion weights. The lab tries each claim with a tiny language model
        of 30,000 to 115,000 weights, and with the small policy, a tiny network for which code does the
        reading. So a claim that fails here may still be true there. Figures are means of five seeds on
        evaluation tasks, ± half the 95% interval, and the papers' own are quoted second-hand.
      </Text>
      <details className={classes.rule}>
        <summary>How a verdict is reached</summary>
        <p>
          Each method is compared with the strongest of its fair controls, seed by seed. {VERDICT_RULE} A
          claim holds if the verdict is the one that it expects, and does not hold if the verdict rules that
          out. “Run again” trains both on this device.
        </p>
      </details>
      <Tabs value={shown} onChange={(paper) => (location.hash = `/claims/${paper}`)}>
        <Tabs.List aria-label="Papers">
          {Object.entries(PAPERS).map(([paper, { title }]) => (
            <Tabs.Tab key={paper} value={paper}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={shown} className={classes.claims}>
          <Text size="sm" c="dimmed">
            {idea}{' '}
            <Anchor inherit underline="always" href={`https://arxiv.org/abs/${arxiv}`} target="_blank">
              arXiv {arxiv}
            </Anchor>
          </Text>
          <DialCard key={shown} paper={shown as PaperName} />
          {Object.entries(claims).map(([name, claim]) => (
            <ClaimCard key={`${shown} ${name}`} claim={claim} />
          ))}
        </Tabs.Panel>
      </Tabs>
    </div>
  );
}
