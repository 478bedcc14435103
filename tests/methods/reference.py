"""The papers' formulas as plain loops over dictionaries, to check the fast versions against."""

import math
from collections import Counter
from statistics import fmean, median, variance

EPSILON = 1e-9
COMBINE = {"average": fmean, "least-misery": min, "most-pleasure": max}


class Reference:
    def __init__(self, ratings, trust, low, high, step):
        self.ratings, self.trust, self.low, self.high, self.step = ratings, trust, low, high, step

    def mean(self, user):
        return fmean(self.ratings[user].values())

    def shared(self, u, v):
        return [item for item in self.ratings[u] if item in self.ratings[v]]

    def pearson(self, u, v):
        xs = [self.ratings[u][item] - self.mean(u) for item in self.shared(u, v)]
        ys = [self.ratings[v][item] - self.mean(v) for item in self.shared(u, v)]
        below = math.sqrt(sum(x * x for x in xs) * sum(y * y for y in ys))
        return sum(x * y for x, y in zip(xs, ys, strict=True)) / below if below > 1e-12 else 0

    def jaccard(self, u, v):
        either = self.ratings[u].keys() | self.ratings[v].keys()
        return len(self.shared(u, v)) / len(either) if either else 0

    def msd(self, u, v):
        gaps = [self.ratings[u][item] - self.ratings[v][item] for item in self.shared(u, v)]
        return 1 - fmean((gap / (self.high - self.low)) ** 2 for gap in gaps) if gaps else 0

    def levels(self, user):
        own = self.ratings[user].values()
        counts = Counter(math.ceil((value - self.low) / self.step - 0.5 - EPSILON) for value in own)
        return {level: count / len(own) for level, count in counts.items()}

    def hellinger(self, u, v):
        p, q = self.levels(u), self.levels(v)
        apart = sum((math.sqrt(p.get(h, 0)) - math.sqrt(q.get(h, 0))) ** 2 for h in p | q)
        return 1 - math.sqrt(apart / 2) if p and q else 0

    def similarity(self, name, u, v):
        if name == "copc-hg":
            return self.pearson(u, v) / 2 + (self.hellinger(u, v) + self.jaccard(u, v)) / 2
        return getattr(self, name)(u, v)

    def virtual_user(self, group):
        merged = {}
        for item in {item for user in group for item in self.ratings[user]}:
            own = [self.ratings[user] for user in group if item in self.ratings[user]]
            merged[item] = sum(len(one) * one[item] for one in own) / sum(map(len, own))
        return merged

    def correlation(self, group, user, threshold="personal"):
        merged, count = self.virtual_user(group), 0
        for item, value in self.ratings[user].items():
            bars = self.mean(user), fmean(merged.values())
            if threshold == "fixed":
                bars = [(self.low + self.high) / 2] * 2
            count += (value >= bars[0] - EPSILON) == (merged[item] >= bars[1] - EPSILON)
        return count

    def estimate(self, baseline, similarities, item, k):
        order = sorted(similarities, key=lambda v: (-round(similarities[v], 9), v))
        chosen = [v for v in order if round(similarities[v], 9) > 0][:k]
        if not chosen:
            return None
        moved = sum(similarities[v] * (self.ratings[v][item] - self.mean(v)) for v in chosen)
        rating = baseline + moved / sum(similarities[v] for v in chosen)
        return min(max(rating, self.low), self.high)

    def raters(self, item, but=()):
        return [user for user, own in self.ratings.items() if item in own and user not in but]

    def ngr(self, group, item, k, similarity="copc-hg", threshold="personal", equal=False):
        if not (merged := self.virtual_user(group)):
            return None
        weights = {u: 1 if equal else self.correlation(group, u, threshold) for u in group}
        similarities = {
            v: sum(weights[u] * self.similarity(similarity, u, v) for u in group)
            for v in self.raters(item, but=group)
        }
        return self.estimate(fmean(merged.values()), similarities, item, k)

    def member(self, user, item, k):
        if item in self.ratings[user] or not self.ratings[user]:
            return self.ratings[user].get(item)
        similarities = {v: self.pearson(user, v) for v in self.raters(item)}
        return self.estimate(self.mean(user), similarities, item, k)

    def oar(self, group, item, combine):
        means = []
        for user in group:
            trusted = [v for v in self.raters(item, but=group) if self.trust.get((user, v), 0) > 0]
            if trusted:
                total = sum(self.trust[user, v] * self.ratings[v][item] for v in trusted)
                means.append(total / sum(self.trust[user, v] for v in trusted))
        return combine(means) if means else None

    def balance(self, rule, predictions, item):
        if len(predictions) < 2:
            return 0
        if rule == "lvd":
            spread, mean = variance(predictions), fmean(predictions)
            return sum((p - mean) ** 2 > spread + EPSILON for p in predictions) / len(predictions)
        real = [self.ratings[user][item] for user in self.raters(item)]
        standards = {"mid": (self.low + self.high) / 2, "mean": fmean(real), "median": median(real)}
        bar = standards[rule.removeprefix("lvtp-")] + EPSILON
        above, rest = [p for p in predictions if p > bar], [p for p in predictions if p <= bar]
        return (fmean(above) - fmean(rest)) / (self.high - self.low + 1) if above and rest else 0

    def gritrust(self, group, item, k, strategy="average", rule=None, with_ngr=False):
        combine = COMBINE[strategy]
        predictions = [p for user in group if (p := self.member(user, item, k)) is not None]
        core = combine(predictions) if predictions else None
        core = self.ngr(group, item, k) if with_ngr else core
        outside = self.oar(group, item, combine)
        if core is None or outside is None:
            return outside if core is None else core
        rule = rule or ("lvtp-median" if len(group) == 2 else "lvtp-mid")
        share = self.balance(rule, predictions, item)
        return (1 - share) * core + share * outside
