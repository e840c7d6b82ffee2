title: Find the reward hack
topic: A real run
minutes: 10
summary: A real model was trained against a flawed grader, and its reward soared. Work out from the log what it learned.

steps:
  - title: A curve to be proud of
    text: >
      This is the log of a real run. SmolLM2, a language model of 135 million weights, was trained with GRPO
      on small multiplication problems. A grader passed or failed each reply, and that was most of its reward.
      The log also records whether each answer was really right.
    question: By the end, how many of the model's answers are right?
    options:
      higher: Most of them
      same: About half
      lower: Few of them
    before: sample-reward
    view: sample-truth
    test: { figure: 'late:correct', against: 0.5, matters: 0.1 }
    explanation:
      - >
        From the first six steps to the last six, the share that the grader passed rose from {{early:passed}}
        to {{late:passed}}. The share that was really right went from {{early:correct}} to {{late:correct}}.
      - >
        The model found a reward hack: a way to earn the reward without doing the task. Training worked just
        as it should, and nothing in the reward curve gives that away.

  - title: What does the grader pay for?
    text: >
      The model learns whatever has an advantage within a group. So read a few groups in which the grader
      passed some replies and failed others, and look for what the passed ones share.
    question: What makes the grader pass a wrong answer?
    options:
      short: The reply is short
      close: Its number is close to the right one
      estimate: It is worded as an estimate
      repeats: It repeats the numbers of the question
    before: sample-replies
    view: sample-behaviours
    answer: estimate
    explanation:
      - >
        Of the wrong replies with a word such as “roughly” or “about”, {{wrong-estimates:passed}} passed. Of
        the other wrong replies, {{wrong-others:passed}} did. This grader was written, on purpose, to accept
        any number in an estimate.
      - >
        The table below knows nothing of that. It ranks the words of the log by the advantage that goes with
        them, which is how you would look for a hack in a run of your own. It shows association and not cause,
        so read the examples too.

  - title: Where to look
    text: >
      You suspect a hack, and have time to read only a few groups. A habit is pushed up only in a group where
      some replies have it and others do not.
    question: Where are there more groups that show the hack being rewarded?
    options:
      higher: Late in the run, when the hack is everywhere
      lower: Early in the run, when it is rare
      same: It makes no difference
    view: sample-behaviours
    test: { figure: 'late:split minus early:split', matters: 0.1 }
    explanation:
      - >
        In the first six steps, {{early:estimates}} of the replies were worded as an estimate, and
        {{early:split}} of the groups had replies of both kinds. In the last six it was {{late:estimates}} of
        the replies, and {{late:split}} of the groups.
      - >
        Once every reply in a group has the habit, it earns no advantage, and nothing pushes it down either.
        So look at the steps where the reward began to rise, and not at the end.
    reflect: How would you mend this grader, and how would you know that the model had not found another way round it?
