title: Reward, return, baseline, advantage
topic: Start here
minutes: 10
summary: Everything else is built from these four words. Meet each one in the numbers of a single group of attempts.

steps:
  - title: Reward
    text: >
      An agent stands on a frozen lake and has eight moves to reach the goal. Each move is a turn, and one
      attempt is a rollout. After each turn it gets a number, the reward. That is 0 everywhere but at the goal, where it is 1, minus a little for each move that it took.
    question: Early in training, on how many of its turns is it rewarded?
    options:
      higher: On most of them
      same: On about half
      lower: On few of them
    preset: cod-lake
    settings: &lake
      updates: 10
      sequence.tasks: 1
      policy.imitationSteps: 0
      credit.estimator: dr-grpo
      credit.reweight: false
      loss.objective: clipped
      loss.aggregation: sequence-mean
    controls: [updates]
    view: rewards
    test: { figure: rewarded-turns, against: 0.5, matters: 0.1 }
    explanation:
      - >
        In the groups kept from this run, {{rewarded-turns}} of the turns were rewarded. Every other turn got
        0, whether it stepped towards the goal or into a hole.
      - >
        So a turn's own reward says almost nothing about whether it was a good move. Working out which turns
        deserve a reward that came later is called credit assignment.

  - title: Return
    text: >
      A move matters for what it leads to. So we score a turn by its return: its own reward, plus every reward
      that came after it.
    question: A rollout's first move earns nothing, and its last reaches the goal. What is the first move's return?
    options:
      same: Zero, like its reward
      higher: The reward that came at the end
      lower: Below zero, as it used up a move
    preset: cod-lake
    settings: *lake
    controls: [updates]
    view: returns
    test: { figure: first-return, matters: 0.1 }
    explanation:
      - >
        In the winning rollouts, the first move's return was {{first-return}}. The final reward reaches back
        to every turn before it, as the table shows.
      - >
        But a return has no meaning alone. A return of 1 is remarkable on a hard lake and routine on an easy
        one. We need something to compare it with.

  - title: Baseline
    text: >
      Play the same lake several times. These rollouts form a group, and their mean return is the baseline:
      what this agent usually gets here. A turn's advantage is its return less the baseline.
    question: A rollout earns 0, while another in its group reaches the goal. What is the loser's advantage?
    options:
      same: Zero, as it earned nothing
      lower: Below zero
      higher: Above zero, but less than the winner's
    preset: cod-lake
    settings: *lake
    controls: [batch.rollouts, updates]
    view: advantages
    test: { figure: worst-advantage, matters: 0.01 }
    explanation:
      - >
        In groups with both kinds, the losers' advantage averaged {{worst-advantage}} and the winners'
        {{best-advantage}}. Nothing was ever punished, yet doing worse than usual comes out negative.
      - The advantages of a group add up to zero. Check it in the last column.
    reflect: If every reward were raised by 100, what would happen to the advantages, and why?

  - title: Advantage
    text: >
      The policy is the network that chooses the moves. An update makes each move that had a positive
      advantage likelier, and each with a negative one less likely. Code reads the map for this small policy, and marks the moves that seem to lead closer. Nothing but the advantage tells it to prefer those.
      As a control, a second agent plays just as much with a learning rate of 0.
    question: On freshly drawn lakes, how does the updated agent do?
    options:
      higher: Better than the control
      same: About the same, as it only learns the lakes that it played
      lower: Worse than the control
    preset: cod-lake
    settings:
      <<: *lake
      updates: 40
    variants:
      Never updated: { optimiser.learningRate: 0 }
      Updated:
    seeds: 3
    controls: [updates]
    charts: [reward]
    test: { figure: reward of Updated minus reward of Never updated, matters: 0.03 }
    explanation:
      - >
        On fresh lakes the updated agent earns {{reward of Updated}}, and the control {{reward of Never
        updated}}. Each ran on several seeds, so that luck can be told from learning.
      - >
        This loop is the policy gradient: play, compare with a baseline, and do more of what came out ahead.
        The methods in this lab differ mostly in how they turn rewards into advantages.
