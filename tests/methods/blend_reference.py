"""`blend` as plain loops, following docs/methods.md. It covers members with no votes from trust."""

import math
from itertools import product
from statistics import fmean

from tests.methods.reference import EPSILON, Reference


class BlendReference(Reference):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.overall = fmean(value for own in self.ratings.values() for value in own.values())
        self.span, self.midpoint = self.high - self.low, (self.low + self.high) / 2

    def x(self, user, item):
        return 1 if self.ratings[user][item] >= self.mean(user) - EPSILON else 0.6

    def candidates(self, group, user, k):
        def closeness(other):
            shared = sum(int(4096 / len(self.raters(i)) ** 0.25) for i in self.shared(user, other))
            count = len(self.ratings[other])
            return int(4096.0 * shared / math.sqrt(count * math.sqrt(count)))

        others = [v for v in self.ratings if v not in group and self.shared(user, v)]
        return sorted(others, key=lambda other: (-closeness(other), other))[:k]

    def weights(self, user, candidates):
        left = {
            i: self.x(user, i) * (30 / len(self.raters(i))) ** 0.125 for i in self.ratings[user]
        }
        weights = dict.fromkeys(candidates, 0.0)
        for stride, other in product((0.4, 1), candidates):
            xs = {item: self.x(other, item) for item in self.ratings[other]}
            penalty = 22 * len(xs) ** 0.375
            pull = sum(x * left.get(item, 0) for item, x in xs.items()) - penalty * weights[other]
            step = max(stride * pull / (penalty + sum(x * x for x in xs.values())), -weights[other])
            weights[other] += step
            for item, x in xs.items():
                left[item] = left.get(item, 0) - step * x
        return {v: weight * self.factor(user, v) for v, weight in weights.items()}

    def vote(self, user, item):
        if item not in self.ratings[user]:
            return 0
        value, mean = self.ratings[user][item] + EPSILON, self.mean(user)
        if value < self.midpoint and (value < mean or value < self.overall):
            return 0
        return 1 if value >= mean else 0.6

    def bias(self, item):
        offsets = [self.ratings[user][item] - self.overall for user in self.raters(item)]
        return sum(offsets) / (len(offsets) + 15)

    def residual(self, user, item):
        own = self.ratings[user]
        offset = sum(value - self.overall for value in own.values()) / (len(own) + 6)
        return own[item] - self.overall - offset

    def agreement(self, u, v):
        pairs = [(self.residual(u, i), self.residual(v, i)) for i in self.shared(u, v)]
        below = math.sqrt(sum(x * x for x, _ in pairs) * sum(y * y for _, y in pairs))
        return sum(x * y for x, y in pairs) / below if below > 1e-12 else 0

    def shrunk(self, u, v):
        return self.agreement(u, v) * len(self.shared(u, v)) / (len(self.shared(u, v)) + 5)

    def factor(self, u, v):
        opposed = self.agreement(u, v) < -0.25 - EPSILON and len(self.shared(u, v)) >= 4
        return 0 if opposed else 1 + self.shrunk(u, v)

    def say(self, u, v):
        return 0.001 + max(self.shrunk(u, v), 0) ** 2

    def member_view(self, group, user, item, k):
        """The member's predicted rating of an item that no member rated, and its worth."""
        own, candidates = self.ratings[user], self.candidates(group, user, k)
        contacts = {v for pair in self.trust if user in pair for v in pair if v not in group}
        heard = [v for v in [*candidates, *contacts] if item in self.ratings[v]]
        moved = sum(self.say(user, v) * self.residual(v, item) for v in heard)
        lift = (moved + 0.7 * self.bias(item)) / (sum(self.say(user, v) for v in heard) + 0.7)
        offsets = sum(value - self.overall - self.bias(i) for i, value in own.items())
        rating = min(max(self.overall + offsets / (len(own) + 3.5) + lift, self.low), self.high)

        weights = self.weights(user, candidates)
        unrated = {i for v in candidates for i in self.ratings[v] if i not in own}
        votes = {i: sum(w * self.vote(v, i) for v, w in weights.items()) for i in unrated}
        voice = (
            100 * (1 + min(len(own), 100)) ** -0.8 / math.sqrt(0.05 + math.hypot(*votes.values()))
        )
        values = [self.ratings[v][item] for v in self.raters(item)]
        approval = sum(
            round(2 * (r - self.midpoint) / self.span, 6) + 1e-6
            for r in values
            if r >= self.midpoint
        )
        total = votes.get(item, 0) + approval / len(self.ratings) / (1 + len(own)) ** 2
        return rating, voice * total**2 * (1 + len(values)) ** (
            -0.15 + 0.15 / (1 + len(own)) ** 2
        ) * math.exp(3 * lift / self.span)

    def blend(self, group, item, k):
        """The group's rating and score."""
        views = {user: self.member_view(group, user, item, k) for user in group}
        say = {u: (self.correlation(group, u) + 1) / (len(self.ratings[u]) + 2) for u in group}
        rating = sum(say[u] * views[u][0] for u in group) / sum(say.values())
        heard = {}
        for user in group:
            trusted = {v: self.trust.get((user, v), 0) for v in self.raters(item, but=group)}
            if total := sum(trusted.values()):
                stars = sum(weight * self.ratings[v][item] for v, weight in trusted.items())
                heard[user] = (stars + 0.5 * views[user][0]) / (total + 0.5)
        predictions = [view[0] for view in views.values()]
        if heard:
            outside = sum(say[u] * heard[u] for u in heard) / sum(say[u] for u in heard)
            rating += self.balance("lvtp-mean", predictions, item) * (outside - rating)
        moved = math.exp(6 * (rating - fmean(predictions)) / self.span)
        return rating, moved * sum(view[1] for view in views.values())
