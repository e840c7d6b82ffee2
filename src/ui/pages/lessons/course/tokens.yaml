title: From tokens to turns
topic: Language models
minutes: 10
summary: A language model acts by writing tokens. See which of them get credit, which are masked, and which really learn.

steps:
  - title: A turn is a few tokens
    text: >
      This agent is a small language model. It reads a few words about the lake, writes its move one token at
      a time, and then reads what happened. What it reads is the observation, and what it writes is its turn.
      Both go into the same context.
    question: How much of the context did the model write itself?
    options:
      higher: Most of it
      same: About half
      lower: The smaller part
    preset: lm-cod-lake
    settings: &model
      updates: 6
      sequence.tasks: 1
      credit.estimator: grpo
      credit.reweight: false
      loss.objective: clipped
      evaluation.rollouts: 500
    controls: [updates]
    view: tokens
    test: { figure: written-tokens, against: 0.5, matters: 0.1 }
    explanation:
      - >
        The model wrote {{written-tokens}} of the tokens in its contexts, {{turn-tokens}} a turn. Below, the
        coloured tokens are its own and the grey ones are the lake's.
      - >
        The reward comes once per rollout, and the advantage is worked out per turn, but the gradient is taken
        per token. So every token of a turn is handed that turn's advantage.

  - title: Why observations are masked
    text: >
      A language model gives a probability to every token of its context, the lake's words included, so an
      update could push on any of them. A rollout goes badly, and gets a negative advantage.
    question: Which of its tokens should the update make less likely?
    options:
      all: All of them, as they all belong to a bad rollout
      written: Only those that the model wrote
      read: Only the lake's words, as they brought the bad news
    preset: lm-cod-lake
    settings: *model
    controls: [updates]
    view: tokens
    answer: written
    explanation:
      - >
        The policy gradient changes the odds of choices, and the model did not choose what the lake said.
        Making bad news less likely would not move one hole. It would only teach the model to expect a kinder
        lake, and to write the lake's lines itself.
      - >
        So observations are masked: the model reads them, but they are left out of the loss. In this run the
        loss covered {{written-tokens}} of the tokens. Choose a losing rollout below, and its grey
        tokens stay grey.
    reflect: An agent calls a search tool, and gets back 2,000 tokens of text. What goes wrong if they are not masked?

  - title: Which tokens learn?
    text: >
      Some tokens are a real choice, such as which move to make. Of others the model is sure, with a
      probability of 95% or more. Within a turn they all get the same advantage.
    question: Whose probability does an update move more?
    options:
      higher: That of the unsure tokens
      lower: That of the sure tokens
      same: Both move alike, as their advantage is the same
    preset: lm-cod-lake
    settings: *model
    controls: [updates]
    view: tokens
    test: { figure: unsure-movement minus sure-movement, matters: 0.005 }
    explanation:
      - >
        One update moved the probability of an unsure token by {{unsure-movement}} on average, and that of a
        sure one by {{sure-movement}}. Press “What did this update do?” below to see each token before and
        after.
      - >
        The push on a token's logit is its advantage times 1 − p, where p is its probability. A token with p
        near 1 is hardly pushed at all. So credit that is spread evenly over a turn still lands on the few
        tokens where the model had a choice.
