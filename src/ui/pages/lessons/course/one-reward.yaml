title: One reward, many turns
topic: GRPO
minutes: 10
summary: What GRPO can and cannot see, why flat groups teach nothing, and why its loss is near zero.

steps:
  - title: Which turn gets the credit?
    text: >
      An agent crosses a frozen lake and is rewarded only at the goal. GRPO plays the same lake several times
      and compares the attempts.
    question: A winning rollout wastes a move on the way. What credit does that move get?
    options:
      higher: Less than the useful moves
      same: The same as every other move
    preset: cod-lake
    settings: &lake
      updates: 40
      sequence.tasks: 1
      policy.imitationSteps: 0
      credit.estimator: grpo
      credit.reweight: false
      loss.objective: clipped
      loss.aggregation: sequence-mean
    controls: [batch.rollouts, updates]
    view: credit-map
    test: { figure: credit-spread, matters: 0.001 }
    explanation:
      - >
        In the rollouts kept from this run, no two turns of one rollout differ in advantage by more than
        {{credit-spread}}. In the credit map below, each row has a single colour.
      - >
        GRPO sees one number per rollout, so it can tell good rollouts from bad ones, but not good turns from
        bad ones. A wasted move loses out only on average, over many groups.

  - title: Flat groups
    text: >
      The baseline is the mean of the group. When all its rollouts earn the same reward, it is a flat group,
      and every advantage in it is zero. Both variants play the same number of rollouts per update.
    question: Which has the larger share of flat groups?
    options:
      higher: Many small groups
      lower: A few large groups
      same: There is no clear difference
    preset: cod-lake
    settings: *lake
    variants:
      Small groups: { batch.groups: 64, batch.rollouts: 2 }
      Large groups: { batch.groups: 8, batch.rollouts: 16 }
    seeds: 3
    controls: [updates]
    charts: [flat-groups, reward]
    test: { figure: flat-groups of Small groups minus flat-groups of Large groups, matters: 0.05 }
    explanation:
      - >
        With {{batch.rollouts of Small groups}} rollouts a group, {{flat-groups of Small groups}} of the
        groups were flat. With {{batch.rollouts of Large groups}}, {{flat-groups of Large groups}} were. The
        reward on fresh lakes was {{reward of Small groups}} against {{reward of Large groups}}.
      - >
        A flat group costs as much to play as any other and gives no gradient. Rewards can vary across the
        whole batch while nothing is learned, as only differences inside a group count.
    reflect: Most of a run's groups are flat. Name two quite different causes.

  - title: A loss that says nothing
    text: >
      In supervised learning, a falling loss means progress. Here the loss is minus the mean of ratio ×
      advantage, with each rollout weighted alike.
    question: What does the loss do while the agent trains?
    options:
      higher: It moves clearly away from zero
      same: It stays at zero
    preset: cod-lake
    settings: *lake
    controls: [optimiser.steps, updates]
    charts: [loss, reward, gradient-norm]
    test: { figure: loss, matters: 0.0001 }
    explanation:
      - >
        In {{updates}} updates, the reward on fresh lakes went from {{reward-before}} to {{reward}}, and the
        gradient norm averaged {{gradient-norm}}.
      - >
        On the first pass over a batch every ratio is one, and a group's advantages sum to zero. So the loss
        is zero although its slope is not. Raise the sample reuse to see it move, and watch the reward and the
        gradient norm instead.
