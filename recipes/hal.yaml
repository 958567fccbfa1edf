# The raw counts of the words before and after, in the columns that vary most.
extends: counts
model:
  method: hal
