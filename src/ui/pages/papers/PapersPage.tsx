import { Anchor, Button, Group, SimpleGrid, Text, Title } from '@mantine/core';
import { IconFileSearch, IconFlask, IconPlayerPlayFilled, IconSchool } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { PAPERS } from '../../../experiments/results/claims';
import { DIALS, type PaperName } from '../../../experiments/results/dials';
import { Hint } from '../../components/blocks';
import { isComplete } from '../../components/comparison/experiment';
import { useRoute } from '../../shell/route';
import { PAIRS } from './pairs';
import classes from './Papers.module.css';
import { PairView, type PairProps } from './PairView';
import { usePair } from './usePair';

const NAMES = Object.keys(PAPERS) as PaperName[];

const NEXT_STEPS = [
  { label: 'Open the lecture', href: '#/lessons/three-papers', Icon: IconSchool },
  { label: 'Train in the Lab', href: '#/lab', Icon: IconFlask },
  { label: 'Open your own log', href: '#/inspect', Icon: IconFileSearch },
];

const strongest = (paper: PaperName): number => DIALS[paper].levels.length - 1;

function PaperCard({ paper, level, isOpen }: PairProps & { isOpen: boolean }): ReactNode {
  const { title, arxiv } = PAPERS[paper];
  const { pitch, inWords } = PAIRS[paper];
  const { live, loaded, train } = usePair(paper, level);
  const address = `#/papers/${paper}`;
  const action = isComplete(live.results)
    ? `Train ${title} on another seed`
    : `Train ${title} beside ${inWords}`;
  return (
    <section className={`card ${classes.paper}`} aria-label={title} data-open={isOpen || undefined}>
      <h2 style={{ fontSize: '1rem' }}>
        <a href={address} aria-current={isOpen || undefined}>
          {title}
        </a>
      </h2>
      <Anchor
        pos="relative"
        size="xs"
        underline="always"
        href={`https://arxiv.org/abs/${arxiv}`}
        target="_blank"
      >
        arXiv {arxiv}
      </Anchor>
      <Text size="sm">{pitch}</Text>
      <Button
        size="xs"
        variant={isOpen && !live.running ? 'filled' : 'default'}
        disabled={!loaded}
        leftSection={<IconPlayerPlayFilled size={14} />}
        onClick={() => {
          train();
          if (!isOpen) location.hash = address;
          // On a phone the chart is below the cards.
          document.getElementById('pair')!.scrollIntoView({ block: 'nearest' });
        }}
      >
        {live.running ? `Watch ${title} train` : action}
      </Button>
    </section>
  );
}

/** The first screen: each paper's method beside its control, on a language model. The address is `#/papers/PAPER/LEVEL`. */
export default function PapersPage(): ReactNode {
  const { item, part } = useRoute();
  const open = NAMES.find((name) => name === item) ?? NAMES[0];
  const level = DIALS[open].levels[Number(part) - 1] ? Number(part) - 1 : strongest(open);
  return (
    <div className={classes.page}>
      <div>
        <Title order={1} fz={22} fw={700} lh={1.3} lts="-0.01em">
          Which turn got the credit, and did it deserve it?
        </Title>
        <Hint size="sm">
          An agent takes many turns for one reward. Three papers each mend a weakness in how it learns from
          that. Try them on a tiny language model that trains in this tab.
        </Hint>
      </div>
      <Group component="nav" className={classes.next} gap={8} aria-label="Where to go next">
        {NEXT_STEPS.map(({ label, href, Icon }) => (
          <Button
            key={href}
            component="a"
            href={href}
            size="xs"
            px="xs"
            variant="default"
            leftSection={<Icon size={15} />}
          >
            {label}
          </Button>
        ))}
      </Group>
      <SimpleGrid style={{ gridColumn: '1 / -1' }} cols={{ base: 1, sm: 3 }} spacing={{ base: 8, sm: 'sm' }}>
        {NAMES.map((paper) => (
          <PaperCard
            key={paper}
            paper={paper}
            level={paper === open ? level : strongest(paper)}
            isOpen={paper === open}
          />
        ))}
      </SimpleGrid>
      <div id="pair" className={classes.pair}>
        <PairView key={`${open} ${level}`} paper={open} level={level} />
      </div>
    </div>
  );
}
