title: Belief traps
topic: T3
minutes: 15
summary: A rollout can be lost long before it ends. Here is a model that cuts do not help, and why. The lecture has one that they do.

steps:
  - title: The tail takes the blame
    text: >
      In this probe a few turns have one fatal action. Nothing tells the agent that it took one, so it plays
      on to turn 32, and only then gets nothing. After the fatal move no action can change anything, so the
      true credit of those turns is exactly zero.
    question: In a lost rollout, where does most of GRPO's blame fall?
    options:
      lower: On the fatal move and the turns before it
      higher: On the turns after the fatal move
      same: About evenly on the two
    preset: probe-dead-tail
    settings: { updates: 10 }
    controls: [updates]
    view: credit-map
    test: { figure: blame-after-loss, against: 0.5, matters: 0.05 }
    explanation:
      - >
        In the lost rollouts that were kept, {{blame-after-loss}} of the negative advantage fell on turns that
        could no longer matter. They cost as much to play as any other, and add only noise.
      - >
        T3 calls such a stretch a belief trap, where the agent has lost track of what it knows and stops
        making progress. Its remedy is truncation: cut the rollout there.

  - title: Cutting the tail
    text: >
      A small language model guesses a secret number from feedback. It can lose track, and guess what earlier
      feedback has ruled out. T3 cuts a training rollout at the first such guess, and forces the answer there.
      Evaluation is never cut.
    question: After the same number of updates, which model does better on unseen games?
    options:
      higher: The one trained with T3
      lower: The one trained with no cuts
      same: There is no clear difference
    preset: lm-t3-numbers
    settings: &model { updates: 20, evaluation.rollouts: 500 }
    variants:
      No cuts: { truncation.rule: none }
      T3:
    seeds: 3
    controls: [updates]
    charts: [reward, tokens]
    test: { figure: reward of T3 minus reward of No cuts, matters: 0.03 }
    explanation:
      - >
        Both began at {{reward-before of T3}}. T3 cut {{cut-rollouts of T3}} of the rollouts, wrote
        {{tokens of T3}} tokens and ended at {{reward of T3}}. With no cuts the model wrote {{tokens of
        No cuts}} and ended at {{reward of No cuts}}.
      - >
        A cut saves tokens, but it also throws away the rollouts that would have recovered. A ruled-out guess
        is not a fatal move. This run is short, and the Claims page has the long one, on equal tokens.
      - >
        T3 is made for a model that seldom recovers, and wastes most of its tokens once it is stuck. This one
        is not like that. The lecture “Three papers, and when they help” begins with one that is.

  - title: The random control
    text: >
      Any cut saves tokens, so a saving does not show that T3 cuts in the right places. To test the rule
      itself, cut at random instead. T3 runs first, and the random rule then gets the chance per turn at which
      T3 fired.
    question: On unseen games, which model does better?
    options:
      higher: The one trained with T3
      lower: The one trained with random cuts
      same: There is no clear difference
    preset: lm-t3-numbers
    settings: *model
    variants:
      T3:
      Random cuts: { cuts-like: T3 }
    seeds: 3
    controls: [updates]
    charts: [reward, cut-rollouts]
    test: { figure: reward of T3 minus reward of Random cuts, matters: 0.03 }
    explanation:
      - >
        T3 fired with a chance of {{truncation.probability of Random cuts}} per turn. It cut {{cut-rollouts of
        T3}} of the rollouts, and random cuts at that rate {{cut-rollouts of Random cuts}}. On unseen games
        the models end at {{reward of T3}} and {{reward of Random cuts}}.
      - >
        The chart shows the reward in training, which a cut lowers even if the policy is just as good. The
        uncut evaluation is the fairer judge of what was learned.
    reflect: What other control would save as many tokens with no rule at all?

  - title: What stands in for the rest
    text: >
      A cut rollout still needs a return. One choice is to bootstrap: to use the critic's prediction in place
      of what was cut. For rollouts that would have failed, that lifts the blame from their early turns. Here
      a frozen policy plays the same rollouts under each ending.
    question: Some cut rollouts would have succeeded. What does a bootstrap do to the credit of their early turns?
    options:
      higher: It raises it too
      same: It leaves it as it was
      lower: It takes it away
    preset: t3-preferences
    settings: { updates: 30 }
    controls: [updates]
    view: frozen-cuts
    test: { figure: 'successes:bootstrap minus successes:uncut', matters: 0.05 }
    explanation:
      - >
        In the rollouts that would have failed, a bootstrap takes the early turns' advantage from
        {{failures:uncut}} to {{failures:bootstrap}}. In those that would have succeeded, it takes it from
        {{successes:uncut}} to {{successes:bootstrap}}.
      - >
        The critic cannot tell the two kinds apart at the cut, so it gives both much the same. Looking at
        failures alone would make that seem a cure. Always ask what a method does to the cases that it was not
        made for.
