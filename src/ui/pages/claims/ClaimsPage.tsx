import { Anchor, Stack, Tabs, Text, Title, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { PAPERS } from '../../../experiments/results/claims';
import { DIALS, type PaperName } from '../../../experiments/results/dials';
import { Hint } from '../../components/blocks';
import DialChart from '../../components/comparison/DialChart';
import type { Claim } from '../../../experiments/results/claim';
import { VERDICT_RULE } from '../../../experiments/verdict';
import { useRoute } from '../../shell/route';
import classes from './Claims.module.css';
import { TrialRow } from './TrialRow';

interface SectionProps {
  title: string;
  about: string;
  children: ReactNode;
}

function Section({ title, about, children }: SectionProps): ReactNode {
  return (
    <section className={`card ${classes.claim}`} aria-label={title}>
      <div>
        <Title order={2} size="md">
          {title}
        </Title>
        <Hint size="sm" mt={4}>
          {about}
        </Hint>
      </div>
      <Stack gap="xs" miw={0}>
        {children}
      </Stack>
    </section>
  );
}

function ClaimCard({ claim }: { claim: Claim }): ReactNode {
  return (
    <Section title={claim.text} about={`In the paper: ${claim.there}`}>
      <table className={classes.trials} aria-label="Measured here">
        <thead>
          <tr>
            <th style={{ width: '27%' }}>Measured here</th>
            <th>Method</th>
            <th>Strongest control</th>
            <th style={{ width: '8.5rem' }}>Difference</th>
            <th style={{ width: '7.75rem' }}>The claim</th>
            <th style={{ width: '5.75rem' }}>
              <VisuallyHidden>Run again</VisuallyHidden>
            </th>
          </tr>
        </thead>
        {claim.trials.map((trial, index) => (
          <TrialRow key={index} claim={claim} trial={trial} />
        ))}
      </table>
      {claim.note && <Text size="sm">{claim.note}</Text>}
    </Section>
  );
}

/** Each claim of the three papers, beside what the lab measures and its control. */
export default function ClaimsPage(): ReactNode {
  const item = useRoute((route) => route.item) ?? '';
  const shown = Object.hasOwn(PAPERS, item) ? (item as PaperName) : 'cod';
  const { idea, arxiv, claims } = PAPERS[shown];
  return (
    <Stack maw="80rem" mx="auto" p={{ base: 'sm', sm: 'md' }} gap={8}>
      <Title order={1} size="h3">
        Do the papers' claims hold here?
      </Title>
      <Text size="sm" maw="60rem">
        The papers train models of 7 or 8 billion weights. The lab tries each claim with a tiny language model
        of 30,000 to 115,000 weights, and with the small policy, a tiny network for which code does the
        reading. So a claim that fails here may still be true there. Figures are means of five seeds on
        evaluation tasks, ± half the 95% interval, and the papers' own are quoted second-hand.
      </Text>
      <Text component="details" size="sm" maw="60rem">
        <summary style={{ color: 'var(--mantine-color-anchor)' }}>How a verdict is reached</summary>
        <p>
          Each method is compared with the strongest of its fair controls, seed by seed. {VERDICT_RULE} A
          claim holds if the verdict is the one that it expects, and does not hold if the verdict rules that
          out. “Run again” trains both on this device.
        </p>
      </Text>
      <Tabs value={shown} onChange={(paper) => (location.hash = `/claims/${paper}`)}>
        <Tabs.List aria-label="Papers">
          {Object.entries(PAPERS).map(([paper, { title }]) => (
            <Tabs.Tab key={paper} value={paper}>
              {title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={shown}>
          <Stack gap="sm" pt="sm">
            <Hint size="sm">
              {idea}{' '}
              <Anchor inherit underline="always" href={`https://arxiv.org/abs/${arxiv}`} target="_blank">
                arXiv {arxiv}
              </Anchor>
            </Hint>
            <Section
              key={shown}
              title="When does it help?"
              about={`${DIALS[shown].text} From left to right, the weakness grows.`}
            >
              <DialChart paper={shown} />
            </Section>
            {Object.entries(claims).map(([name, claim]) => (
              <ClaimCard key={`${shown} ${name}`} claim={claim} />
            ))}
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </Stack>
  );
}
