from collections import Counter
from random import Random

from loopfuzz.fuzz.campaign.steering import Steering


def test_time_goes_where_a_pass_fires_and_shows_new_things_and_not_where_it_repeats():
    random, steering, seconds = Random(0), Steering([1.0] * 5), Counter()
    idle, firing, slow, novel, repeating = range(5)
    for _ in range(3000):
        arm = steering.choose(random)
        cost = 4.0 if arm == slow else 1.0
        features = [random.getrandbits(32) for _ in range(10)] if arm == novel else [arm]
        steering.learn(arm, 50, cost, 0 if arm == idle else 40, features, 10 if arm == repeating else 0)
        seconds[arm] += cost
    assert 0 < seconds[idle] < seconds[repeating] < seconds[firing] / 2
    assert seconds[novel] > 1.5 * seconds[firing]
    assert 0.7 < seconds[slow] / seconds[firing] < 1.4
