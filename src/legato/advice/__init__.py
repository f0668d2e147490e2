"""Which verdicts are faults (`faults`), and what to tell the learner (`points`)."""
