title: The long tail
topic: SPADER
minutes: 10
summary: A question has many answers, and the first search finds only the famous ones. What makes an agent keep digging?

steps:
  - title: Paying for discoveries
    text: >
      The agent searches an encyclopedia, then lists its answers. GRPO pays only for the final F1. SPADER also
      pays each search for the answers that it is first to find, pays more for those that its peers missed,
      and compares rollouts turn by turn.
    question: Which finds more of the obscure answers?
    options:
      higher: SPADER
      lower: GRPO on the final F1
      same: There is no clear difference
    preset: spader-search
    settings: { updates: 40 }
    variants:
      GRPO on F1: { credit.estimator: grpo, rewards.discovery: 0, rewards.novelty: 0, rewards.toolCost: 0 }
      SPADER:
    seeds: 3
    controls: [updates]
    charts: [tail-recall, head-recall]
    test: { figure: tail-recall of SPADER minus tail-recall of GRPO on F1, matters: 0.03 }
    explanation:
      - >
        On unseen questions, SPADER's recall of the obscure answers is {{tail-recall of SPADER}} and GRPO's
        {{tail-recall of GRPO on F1}}. For the well-known answers the figures are {{head-recall of SPADER}}
        and {{head-recall of GRPO on F1}}, and for F1 they are {{f1 of SPADER}} and {{f1 of GRPO on F1}}.
      - >
        With one final score, a search that found a rare answer gets the same credit as one that found
        nothing. A reward on the turn itself tells them apart. SPADER changes the reward and the estimator at
        once, and the Compare page can separate the two.

  - title: What γ does to stopping
    text: >
      Each turn's return shrinks later rewards by a discount, γ, per turn. The final F1 comes last, so every
      further search delays it. To see this alone, two of the agents get nothing for their discoveries.
    question: With the paper's discount in place of none, how long does such an agent search?
    options:
      lower: It stops sooner
      higher: It searches longer
      same: There is no clear difference
    preset: spader-search
    settings: { updates: 40 }
    variants:
      No discount: { rewards.discovery: 0, rewards.novelty: 0, credit.gamma: 1 }
      Discount: { rewards.discovery: 0, rewards.novelty: 0, credit.gamma: 0.9 }
      Discount with discoveries paid: { credit.gamma: 0.9 }
    seeds: 5
    controls: [updates]
    charts: [turns, recall]
    test: { figure: turns of Discount minus turns of No discount, matters: 0.5 }
    explanation:
      - >
        At γ = {{credit.gamma of Discount}} the agent takes {{turns of Discount}} turns, against {{turns of No
        discount}} with no discount. Its recall is {{recall of Discount}} against {{recall of No discount}}.
        Paid for its discoveries too, the discounted agent takes {{turns of Discount with discoveries paid}}
        turns, for a recall of {{recall of Discount with discoveries paid}}.
      - >
        A discount is a price on time. A search that finds nothing shrinks the final reward by a factor of γ,
        which is far more than the tool cost takes. So it is γ, more than the tool cost, that says when a
        search is no longer worth it. A reward for discoveries comes at once, and pulls the other way.
