"""The slips that several topics share."""

from quizrl.worksheet import Slip

NO_DISCOUNT = Slip("no-discount", "left out the discount")
NO_REWARD = Slip("backups-no-reward", "left out the immediate reward")
BEST_FOR_POLICY = Slip("best-for-policy", "took the best action instead of following the policy")
BASE_TEN = Slip("base-ten", "took the logarithm to base 10")
NO_ROOT = Slip("no-root", "left out the square root")
REVERSED = Slip("reversed", "turned the inequality round")
