title: A critic against a group baseline
topic: PPO and GRPO
minutes: 10
summary: A critic can give each turn its own credit. Find a task where that wins, check why, and find one where it fails.

steps:
  - title: Many small rewards
    text: >
      The agent does 40 chores, and each right action pays a little at once. GRPO gives all 40 turns one
      advantage. A critic is a second network that predicts the return from each state. With λ = 0, a turn's
      advantage is its reward, plus the change in that prediction.
    question: Averaged over training, which earns more?
    options:
      higher: The critic
      lower: GRPO
      same: There is no clear difference
    preset: probe-chores
    settings: { updates: 50 }
    variants:
      GRPO:
      Critic: &critic { credit.estimator: gae, credit.lambda: 0 }
    seeds: 3
    controls: [updates]
    charts: [training-reward]
    test: { figure: training-reward of Critic minus training-reward of GRPO, matters: 0.03 }
    explanation:
      - >
        Over training the critic's agent averaged {{training-reward of Critic}}, and GRPO's {{training-reward
        of GRPO}}. They end at {{reward of Critic}} and {{reward of GRPO}}.
      - >
        Under GRPO, each chore is credited with the luck of the other 39. That is noise: it cancels in the
        end, but it takes more rollouts. Looking one turn ahead leaves that luck out.

  - title: Was it the critic?
    text: >
      Two things changed at once: the baseline, and how far ahead a turn looks. So here is a control with no
      critic. It compares each turn's own reward with those of its group on the same turn, which is SPA with a
      discount of 0.
    question: Averaged over training, which earns more?
    options:
      higher: The critic
      lower: The group, turn by turn
      same: There is no clear difference
    preset: probe-chores
    settings: { updates: 50 }
    variants:
      Group by turn: { credit.estimator: spa, credit.gamma: 0 }
      Critic: *critic
    seeds: 3
    controls: [updates]
    charts: [training-reward]
    test: { figure: training-reward of Critic minus training-reward of Group by turn, matters: 0.03 }
    explanation:
      - >
        The group baseline averaged {{training-reward of Group by turn}} over training, and the critic
        {{training-reward of Critic}}. Before you credit a method, try the simplest thing that shares its
        trick.
    when:
      higher: Here the critic adds something beyond the short look ahead.
      lower: &trick >
        So on this task the gain came from the short look ahead, and not from the critic. A critic must also
        be learned, while a group's mean is ready from the first update.
      same: *trick

  - title: One early choice
    text: >
      Now the first turn picks a key, and 21 turns later a door pays if it fits. The rooms between pay at
      random. Neither the agent nor its critic can see whether the key is the right one. A third variant has
      the same critic with λ = 1, which counts the real rewards to the end.
    question: After training, which opens the door more often?
    options:
      higher: The critic with λ = 0
      lower: GRPO
      same: There is no clear difference
    preset: probe-key-door
    settings: { updates: 60 }
    variants:
      GRPO:
      Critic λ = 0: *critic
      Critic λ = 1: { credit.estimator: gae, credit.lambda: 1 }
    seeds: 5
    controls: [updates]
    charts: [reward]
    test: { figure: reward of Critic λ = 0 minus reward of GRPO, matters: 0.05 }
    explanation:
      - >
        A random key earns {{reward-before of GRPO}}. GRPO ends at {{reward of GRPO}}, the critic with λ = 0
        at {{reward of Critic λ = 0}}, and the one with λ = 1 at {{reward of Critic λ = 1}}.
      - >
        With λ = 0, the door's reward can reach the first turn only through the critic's predictions, and they
        are the same for every key. That is bias: more rollouts do not cure it. A group baseline is noisy, but
        it uses only rewards that really came. λ trades the one for the other.
    reflect: You train a coding agent whose only reward is the final test run. Would you trust a critic, and why?
