# Each learning rate is the one that tuning chose for that arm in the results file.
# After a change to what a step trains, record it again: npm run record
title: Three papers, and when they help
topic: T3, SPADER and CoD
minutes: 50
summary: Each paper mends one weakness of a language model. Read the weakness, watch the method mend it, open the credit, and see where it does not help.

steps:
  - title: 'T3: read the weakness'
    text: >
      One part in a row of 24 is broken. The model tests them in order, and each kind of part answers to one
      meter: volts for a wire, ohms for a resistor, farads for a capacitor. It earns 1 for naming the broken
      part within 40 turns. Its weakness was put there on purpose. Read a rollout that scored 0.
    question: A test shows “nothing”, because the meter was wrong. What does this model do next?
    options:
      other: It tries another meter, and goes on
      guess: It gives up, and guesses at once
      stuck: It blames that part, and fiddles with it until its turns run out
    preset: lm-t3-traps
    settings: &t3 { evaluation.rollouts: 500 }
    variants:
      No cuts: &uncut { truncation.rule: none, optimiser.learningRate: 0.003 }
    before: transcript
    view: transcript
    answer: stuck
    explanation:
      - >
        It says that the part “must be the fault”, taps and shakes it, and rules nothing out. T3 calls this a belief trap. The model
        starts at a reward of {{reward-before}}. In training with no cuts, a success took {{success-turns}}
        turns, and a failure {{failure-turns}}.
      - >
        One turn lost the rollout: the one with the wrong meter. Every turn after it costs tokens, and has
        nothing to teach about that choice.

  - title: 'T3: cut the trap'
    text: >
      T3 cuts a training rollout after three tests in a row that rule nothing out, and makes the model answer
      there. Its control is the same GRPO with no cuts. Each gets the same number of tokens and its own best
      learning rate. Evaluation is never cut.
    question: After the same number of tokens, which model does better on unseen rows?
    options:
      higher: The one trained with T3
      lower: The one trained with no cuts
      same: There is no clear difference
    preset: lm-t3-traps
    settings: *t3
    variants: &t3-pair
      T3: { optimiser.learningRate: 0.0045 }
      No cuts: *uncut
    seeds: 3
    charts: [reward by tokens]
    test: { figure: reward of T3 minus reward of No cuts, matters: 0.03 }
    explanation:
      - >
        Both began at {{reward-before of T3}}. T3 ended at {{reward of T3}}, and no cuts at {{reward of No
        cuts}}. T3 cut {{cut-rollouts of T3}} of its rollouts, so the same tokens paid for {{updates-made of
        T3}} updates in place of {{updates-made of No cuts}}.
    reflect: Any cut saves tokens. What control would show that T3 cuts in the right places?

  - title: 'T3: where the blame falls'
    text: >
      Open an early group of each run. A rollout that did better than its group is blue, and one that did
      worse is orange. GRPO gives every turn of a rollout the same advantage.
    question: What does T3 change about the credit?
    options:
      formula: It finds the wrong meter, and blames that turn alone
      fewer: The formula stays, but far fewer stuck turns share the blame
      dropped: It drops the stuck rollouts from the group
    preset: lm-t3-traps
    settings: *t3
    variants: *t3-pair
    view: credit-of-each
    answer: fewer
    explanation:
      - >
        The advantage is GRPO's on both sides. With no cuts, the wrong meter is one orange cell in a long row
        of them, and most of the blame falls on the fiddling after it. With T3 the row ends soon after the
        mistake.
      - >
        So T3 is a rule about which turns to pay for, and works with any estimator. It needs a sign of progress
        from the task. Here that is the number of parts that could still be broken.

  - title: 'T3: a model that lets go'
    text: >
      This model also picks its meter blindly, but after a wrong one it lets go at once and tries again. The
      task, the rule and the tokens are the same.
    question: On this model, and over five seeds, which does better?
    options:
      higher: T3
      lower: No cuts
      same: There is no clear difference
    preset: lm-t3-traps
    settings: { <<: *t3, policy.base: traps-100 }
    variants:
      T3: { optimiser.learningRate: 0.003 }
      No cuts: { truncation.rule: none, optimiser.learningRate: 0.002 }
    dial: t3
    answer: same
    explanation:
      - >
        On this seed the model began at {{reward-before of T3}}. T3 ended at {{reward of T3}}, and no cuts at
        {{reward of No cuts}}. The answer is at the left end of the chart, which has five seeds at each strength
        of the trap, and two blind controls: random cuts and a fixed turn limit.
      - >
        T3 helps when a stuck rollout seldom recovers, and wastes many tokens. Even then a well-tuned turn limit with smaller batches comes close, and five seeds do not tell the two apart. Where rollouts do recover, a cut
        throws wins away, and T3 can lose: the lesson “Belief traps” shows that.

  - title: 'SPADER: read the weakness'
    text: >
      The question is which animals live on an island, and it has 12 answers. The first search finds two, the
      head. Each page has three links: “top” leads back to the head, “deep” to one more answer of the tail, and
      “off” to an animal from elsewhere. The final list is scored by F1. The model's weakness was put there on
      purpose. Read a few of its rollouts.
    question: Why does this model score so little?
    options:
      forgets: It finds the answers, but leaves them out of its list
      shallow: It seldom follows a deep link, and stops early
      format: It cannot write a search
    preset: lm-spader-search
    variants:
      GRPO: &grpo
        credit.estimator: grpo
        rewards.discovery: 0
        rewards.novelty: 0
        optimiser.learningRate: 0.0015
    before: transcript
    view: transcript
    answer: shallow
    explanation:
      - >
        It can search, and it lists what it read. But its recall of the tail is only {{tail-recall-before}}, so its
        F1 starts at {{f1-before}}.
      - >
        A rollout makes many choices of link, some good and some bad, and gets one score for them all. From
        that score alone it is hard to tell which link was the good one.

  - title: 'SPADER: pay each search'
    text: >
      SPADER pays a search for each right answer that it finds first, and pays more for one that few rollouts
      of the group found. It then compares each turn with the same turn of its peers. Its control is GRPO on the
      final F1. Each gets the same number of tokens and its own best learning rate.
    question: After the same number of tokens, which has the higher F1 on unseen islands?
    options:
      higher: SPADER
      lower: GRPO, which is trained on F1 itself
      same: There is no clear difference
    preset: lm-spader-search
    variants: &spader-pair
      SPADER: { optimiser.learningRate: 0.003 }
      GRPO: *grpo
    seeds: 3
    charts: [f1 by tokens, tail-recall by tokens]
    test: { figure: f1 of SPADER minus f1 of GRPO, matters: 0.03 }
    explanation:
      - >
        Both began at an F1 of {{f1-before of SPADER}}. SPADER ended at {{f1 of SPADER}}, and GRPO at {{f1 of
        GRPO}}. Their recall of the tail is {{tail-recall of SPADER}} and {{tail-recall of GRPO}}.
    reflect: SPADER changes both the reward and the advantage. What control would tell the two apart?

  - title: 'SPADER: which search got the credit'
    text: >
      Open an early group of each run. Think of a rollout that follows one deep link, wastes its next
      searches, and ends with a better list than its peers.
    question: Which of its turns get more credit than the others?
    options:
      both: The deep link, under both methods
      spader: The deep link and what led to it, under SPADER alone
      neither: None, under either method
    preset: lm-spader-search
    variants: *spader-pair
    view: credit-of-each
    answer: spader
    explanation:
      - >
        Under GRPO each row has one colour, so a wasted search is reinforced as much as a good one. In the kept
        groups, two turns of one rollout differ in credit by at most {{credit-spread of GRPO}}. Under SPADER
        they differ by up to {{credit-spread of SPADER}}.
      - >
        A find is paid on the turn that made it. Earlier turns share in that, and later ones do not. The price is that training
        must know the right answers, to see what each search found.

  - title: 'SPADER: a model that digs'
    text: >
      This model already follows the deep links. The task, the rewards and the tokens are the same.
    question: On this model, and over five seeds, which has the higher F1?
    options:
      higher: SPADER
      lower: GRPO
      same: There is no clear difference
    preset: lm-spader-search
    settings: { policy.base: island-careful }
    variants:
      SPADER: { optimiser.learningRate: 0.00075 }
      GRPO: { <<: *grpo, optimiser.learningRate: 0.00075 }
    dial: spader
    answer: same
    explanation:
      - >
        On this seed the model began at {{f1-before of SPADER}}. SPADER ended at {{f1 of SPADER}}, and GRPO at
        {{f1 of GRPO}}. The answer is at the left end of the chart, which has five seeds at each strength of the
        weakness, and gives GRPO the rewards of SPADER too.
      - >
        Credit for each search helps while the model still has to learn which search is the good one. Once it
        knows, there is nothing for finer credit to tell it.

  - title: 'CoD: read the weakness'
    text: >
      The model crosses four frozen lakes in a row. It moves by writing a code, and is never told which code
      goes which way. The codes stay the same for all four lakes, but only its note is carried from one to the
      next. Its weakness was put there on purpose. Read a rollout, and find the lines marked “Note”.
    question: What stops this model from doing better on the later lakes?
    options:
      blank: It writes almost nothing in its note
      ignores: It writes a good note, and ignores it
      harder: The later lakes are harder
    preset: lm-cod-notes
    variants:
      Per task: &per-task { credit.estimator: per-task, optimiser.learningRate: 0.003 }
    before: transcript
    view: transcript
    answer: blank
    explanation:
      - >
        It finds out what the codes do, writes next to none of it down, and must find out again. So it wins
        only {{last-task-before}} of its fourth lakes, though it can use a note when it has one.
      - >
        A note is written after its lake is over. It earns no reward of its own, and can only help later.

  - title: 'CoD: credit from the tasks to come'
    text: >
      CoD gives each episode, and each note, the mean reward from there to the last task. Its control gives each
      task its own reward alone, as ordinary RL on single tasks does. Each gets the same number of tokens and
      its own best learning rate.
    question: After the same number of tokens, which wins more of its fourth lakes?
    options:
      higher: CoD
      lower: Per-task credit
      same: There is no clear difference
    preset: lm-cod-notes
    variants: &cod-pair
      CoD: { optimiser.learningRate: 0.001 }
      Per task: *per-task
    seeds: 3
    charts: [last-task by tokens, first-task by tokens]
    test: { figure: last-task of CoD minus last-task of Per task, matters: 0.03 }
    explanation:
      - >
        On the fourth lake, CoD ended at {{last-task of CoD}} and per-task credit at {{last-task of Per task}}.
        On the first lake, where there is no note yet, they are at {{first-task of CoD}} and {{first-task of
        Per task}}. What the model learned is to pass on what it found.

  - title: 'CoD: who pays for the note'
    text: >
      Open an early group of each run, and look at the columns marked “Note”. Some rollouts did better than
      others on the lakes that followed.
    question: Under per-task credit, what advantage does a note get?
    options:
      before: That of the lake before it
      after: That of the lake after it
      zero: Zero, whatever it says
    preset: lm-cod-notes
    variants: *cod-pair
    view: credit-of-each
    answer: zero
    explanation:
      - >
        In the kept groups, the mean size of a note's advantage is {{note-advantage of Per task}} under
        per-task credit, and {{note-advantage of CoD}} under CoD. With no advantage there is no gradient, so
        nothing teaches the model to write.
      - >
        Any credit that crosses tasks reaches the note. One return for the whole sequence does too, and on the
        Claims page it gets most of CoD's gain. The idea that matters most is to train on the sequence.

  - title: 'CoD: a model that takes notes'
    text: >
      This model already writes down what it finds. The lakes and the tokens are the same.
    question: On this model, and over five seeds, which wins more of its fourth lakes?
    options:
      higher: CoD
      lower: Per-task credit
      same: There is no clear difference
    preset: lm-cod-notes
    settings: { policy.base: blanks-0 }
    variants:
      CoD: { optimiser.learningRate: 0.0003 }
      Per task: { credit.estimator: per-task, optimiser.learningRate: 0.0003 }
    dial: cod
    answer: same
    explanation:
      - >
        On this seed the model began at {{last-task-before of CoD}}. CoD ended at {{last-task of CoD}}, and
        per-task credit at {{last-task of Per task}}. The answer is at the left end of the chart, which has five
        seeds at each strength of the weakness. Its second control is the untrained model at a low temperature,
        which costs no training at all.
      - >
        Each of the three methods mends one weakness, and does little for a model that lacks it. These models
        are tiny, and were given their weaknesses on purpose. So read your own model's transcripts before you
        choose a method.
    reflect: Which of the three weaknesses have you seen in a real agent, and how would you measure it before training?
