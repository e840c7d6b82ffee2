title: Why the mean advantage drifts
topic: CoD
minutes: 10
summary: Advantages are centred in every group, yet their mean is not zero. Find the cause, and see what reweighting does.

steps:
  - title: Centred, but not balanced
    text: >
      In Alchemy the agent combines elements until it makes the target or runs out of rounds. Within a group,
      the episodes' advantages sum to zero. The loss, however, averages over tokens, not over episodes.
    question: What is the mean advantage per token?
    options:
      lower: Below zero
      same: Zero, or as good as
      higher: Above zero
    preset: cod-alchemy
    settings: { updates: 30, credit.reweight: false }
    seeds: 3
    controls: [updates]
    charts: [mean-advantage]
    view: endings
    test: { figure: mean-advantage, matters: 0.005 }
    explanation:
      - A successful episode took {{success-turns}} turns on average, and a failed one {{failure-turns}}.
      - >
        An episode counts once for each of its tokens, so the longer kind outweighs the shorter. Where
        failures are the long ones, most tokens are pushed down, good ones among them. CoD reports that
        this destabilises a large model.

  - title: Reweighting
    text: >
      When a batch leans negative, CoD's reweighting multiplies each advantage A by exp(A/T), and finds by
      bisection the T that brings the mean back to zero.
    question: With reweighting on, what happens to the reward after training?
    options:
      higher: It is clearly higher
      lower: It is clearly lower
      same: There is no clear difference
    preset: cod-alchemy
    settings: { updates: 30 }
    variants:
      Plain: { credit.reweight: false }
      Reweighted: { credit.reweight: true }
    seeds: 3
    controls: [optimiser.staleness, updates]
    charts: [reward, mean-advantage]
    test: { figure: reward of Reweighted minus reward of Plain, matters: 0.03 }
    explanation:
      - >
        Reweighting acted on {{reweighted of Reweighted}} of the batches. The mean advantage was
        {{mean-advantage of Plain}} without it, and {{mean-advantage of Reweighted}} with it. The reward on
        fresh tasks was {{reward of Plain}} and {{reward of Reweighted}}.
      - >
        Reweighting makes good tokens count for more and bad ones for less, without changing any sign. It
        is meant as a guard for training on stale samples, and not as a faster way to learn. Raise the
        staleness to test it there.
