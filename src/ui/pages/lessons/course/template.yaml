# A lesson for Credit Lab. Edit it, and open it on the Lessons page.
# Every field is described in docs/lessons.md.
title: How large a step?
summary: A first experiment with the learning rate.
minutes: 5

steps:
  - title: Two learning rates
    text: >
      The agent opens a row of locks, and only the last one pays. One variant has a learning rate ten times
      that of the other.
    question: After training, which earns the higher reward?
    # With a test, the run decides which of these is right.
    options:
      higher: The one with large steps
      lower: The one with small steps
      same: There is no clear difference
    preset: probe-locks
    settings:
      updates: 30
    variants:
      Small steps:
        optimiser.learningRate: 0.02
      Large steps:
        optimiser.learningRate: 0.2
    seeds: 3
    controls: [updates]
    charts: [reward]
    test:
      figure: reward of Large steps minus reward of Small steps
      matters: 0.05
    explanation:
      - >
        Large steps reached a reward of {{reward of Large steps}}, and small steps {{reward of Small steps}}.
    reflect: What would you expect from a learning rate of 5?

  # A step with no preset is a plain question.
  - title: A question to finish
    text: Every rollout of a group earns a reward of 1.
    question: What does GRPO learn from that group?
    options:
      more: To do more of the same
      nothing: Nothing
    answer: nothing
    explanation: Each return equals the baseline, so every advantage is zero.
