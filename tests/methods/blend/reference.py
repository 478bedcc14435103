"""`blend` in plain NumPy, on dense tables, step by step as docs/methods.md has it.

It has its own copy of every constant. `ratings` and `days` are users × items, with NaN for none;
`trust` is users × users; `tags` is items × tags; `years` has NaN for none. Rows are in id order.
"""

from zlib import crc32

import numpy as np

EPSILON = 1e-9


class Reference:
    def __init__(self, users, ratings, days, trust, tags, years, low, high):
        self.users, self.r, self.days, self.trust = users, ratings, days, trust
        self.tags, self.years, self.low, self.high = tags, years, low, high
        self.span, mid, self.rated = high - low, (low + high) / 2, ratings == ratings
        self.n, self.c, self.m = self.rated.sum(1), self.rated.sum(0), np.nanmean(ratings)
        self.mean = np.nansum(ratings, 1) / np.maximum(self.n, 1)
        self.excess = np.nansum(ratings - self.m, 0)
        self.liked = ratings >= self.mean[:, None] - EPSILON
        floor = np.minimum(mid, np.maximum(self.mean, self.m))[:, None]
        self.vote = (ratings >= floor - EPSILON) * np.where(self.liked, 1, 0.6)
        share = (2 * (ratings - mid) / self.span).round(6) + 1e-6
        self.approval = np.where(ratings >= mid, share, 0).sum(0)
        self.by_approval = np.argsort(-self.approval.round(6), kind="stable")
        self.fade = 1 / (1 + self.n) ** 2
        self.pace, self.trend, self.heat = self._trend()
        self.worth = self._worth_of_trust()
        decade = years[:, None] // 10 * 10 - np.arange(1900, 2100, 10)
        self.kinds = np.column_stack([tags, decade == 0, decade < 0])

    def candidates(self, u, group, k):
        rarity = (4096 / np.maximum(self.c, 1) ** 0.25).astype(int) * self.rated[u]
        shared = self.rated @ rarity
        closeness = (4096.0 * shared / np.maximum(self.n, 1) ** 0.75).astype(int)
        order = np.argsort(-closeness, kind="stable")
        return [v for v in order if shared[v] and v not in group][:k]

    def weights(self, u, group, candidates):
        """For everyone: the weight of their votes from taste, and from trust."""
        x, day = np.where(self.liked, 1, 0.6) * self.rated, np.floor(self.days[u, self.rated[u]])
        day = np.nan_to_num(day, nan=-1e9)
        later = (day > day[:, None]).sum(1) + ((day == day[:, None]).sum(1) - 1) / 2
        recency = 1 / (1 + later / 20)
        left = x[u] * (30 / np.maximum(self.c, 1)) ** 0.125
        left[self.rated[u]] *= recency * len(day) / max(recency.sum(), EPSILON)
        a = np.zeros(len(x))
        for stride in (0.4, 1):
            for v in candidates:
                penalty = 22 * self.n[v] ** 0.375
                step = max(stride * (x[v] @ left - penalty * a[v]) / (penalty + x[v] @ x[v]), -a[v])
                a[v], left = a[v] + step, left - step * x[v]
        own, theirs = (
            np.nan_to_num(self.r - self.mean[:, None])[rows] for rows in (u, slice(None))
        )
        sizes = (self.rated @ own**2) * (theirs**2 @ self.rated[u])
        pearson = theirs @ own / np.sqrt(np.where(sizes > EPSILON, sizes, np.inf))
        a[(pearson < -0.25 - EPSILON) & (self.rated[:, self.rated[u]].sum(1) >= 4)] = 0
        t = (self.trust[u] + self.trust[:, u]) * self.worth * (self.n > 0) * (self.n[u] < 10)
        t[group], ties = 0, (self.trust > 0).sum(0) + (self.trust > 0).sum(1)
        friend = 0.13 / ((1 + t.sum()) * (1 + ties)) ** 0.25 + 5 / len(x)
        return a, self.fade[u] * t * friend

    def _worth_of_trust(self):
        lot = np.array([crc32(user.encode()) % 1_000_003 for user in self.users])
        edges = (self.trust > 0) & (self.n > 0) & (self.n > 0)[:, None]
        trusters = sorted(np.flatnonzero(edges.any(1)), key=lambda u: lot[u])[:1000]
        trustees = [
            min(np.flatnonzero(edges[u]), key=lambda v: (lot[u] + lot[v]) % 1_000_003)
            for u in trusters
        ]
        if not trusters:
            return 1
        unit = self.liked / np.sqrt(np.maximum(self.liked.sum(1), 1))[:, None]
        alike = [(unit[trusters] * unit[np.roll(trustees, -by)]).sum() for by in range(9)]
        best = self.by_approval[:10]
        crowd = unit[trusters][:, best].sum() / np.sqrt(len(best))
        edge = max(alike[0] - np.mean(alike[1:]), 0) / max(crowd, EPSILON)
        doubt = 900 / (900 + len(trusters) ** 2)
        return doubt + (1 - doubt) * np.clip((edge / 0.25) ** 2, 0.03, 1)

    def _trend(self):
        still, batch = (0, 0 * self.c, 0 * self.c), int(np.clip(len(self.r) // 20, 6, 1000))
        last = np.fmax.reduce(self.days, 1)
        crowd = np.argsort(-last, kind="stable")[: 4 * batch]
        if np.isfinite(last).sum() < 4 * batch:
            return still
        last, days, first = last[crowd], self.days[crowd], batch

        silence = max((last[batch] - last[3 * batch]) / 2, 1)
        while first and last[first - 1] - last[first] <= silence:
            first -= 1
        now = last[first]
        last = np.sort(np.where(days <= now, days, -np.inf).max(1))[::-1]
        turnover = max((last[batch - 1] - last[3 * batch - 1]) / 2, 1)
        age, unit = (now - days) / turnover, max(0.02, 1 / turnover)
        age[age > 30] = np.nan
        same_day = [(np.floor(own) == np.floor(own)[:, None]).sum(1) for own in days + 0 * age]
        vote = self.vote[crowd] ** 3 * (np.array(same_day) < 100)

        def capped(weight):
            return vote * weight / (1 + weight.sum(1, keepdims=True) / 4)

        def faded(age):
            return capped(np.where(age >= 0, (1 + np.abs(age) / unit) ** -1.5, 0))

        then, fame = faded(age - 1).sum(0), self.c - (age < 1).sum(0)
        since = capped(1.0 * ((age >= 0) & (age < 1))).sum(0) * (fame > 0)
        if not (then.any() and since.any()):
            return still
        by_trend, by_fame, pace = then / then.sum(), np.maximum(fame, EPSILON) / fame.sum(), 0.5
        for _ in range(30):
            pace = since @ (pace * by_trend / (pace * by_trend + (1 - pace) * by_fame))
            pace /= since.sum() + 1
        w = faded(age)
        trend = np.minimum(w.sum(0), 2 * (w.sum(0) - w.max(0))) / w.sum()
        hot = trend >= np.sort(trend)[-500:][0] * (1 - EPSILON)
        return pace, trend * hot, trend * self.n.sum() / (self.c + 15)

    def devotion(self, u):
        best = self.by_approval[:1000]
        crowd = np.minimum(self.c[best] @ self.kinds[best] / self.c[best].sum() + 0.002, 0.999)
        own = (self.vote[u] @ self.kinds + 5 * crowd) / (self.vote[u].sum() + 5)
        apart = own * np.log(own / crowd) + (1 - own) * np.log((1 - own) / (1 - crowd))
        return apart * (own > crowd + EPSILON)

    def taste(self, u, candidates):
        """usual(u), and p(u,i) − usual(u) for every item."""
        own, ratings = self.rated[u], self.r[u, self.rated[u]]
        heard = np.array(candidates[: max(50_000 // max(own.sum(), 1), 1)], int)
        bias = (self.excess - own * np.nan_to_num(self.r[u] - self.m)) / (self.c - own + 8)
        usual = self.m + (ratings - self.m - bias[own]).sum() / (own.sum() + 8)
        surprise = ratings - usual - bias[own]
        if not own.any():
            return usual, bias
        eras = np.nan_to_num(
            np.maximum(1 - abs(self.years[:, None] - np.arange(0, 3000, 20)) / 20, 0)
        )
        x = np.column_stack([self.tags / np.sqrt(np.maximum(self.tags.sum(1), 1))[:, None], eras])
        out = (surprise - surprise.mean()) @ x[own] / ((x[own].sum(0) + 8) * self.span)
        reach, fame = 1 / np.sqrt(self.rated[heard].sum(0) + 40), np.log1p(self.c - own)
        verdicts = np.nan_to_num(self.r[heard] - self.mean[heard, None]) / self.span
        features = np.column_stack(
            [
                (0.5**0.5 * reach * self.rated[heard]).T,
                (12**0.5 * reach * verdicts).T,
                np.sqrt(0.1 * (1 + 300 * out**2)) * x,
                5**0.5 * bias / self.span,
                0.01**0.5 * (fame - fame[own].mean()),
            ]
        )
        likeness = features @ features[own].T
        return usual, bias + likeness @ solve(np.eye(own.sum()) + likeness[own], surprise)

    def member(self, u, group, k, novelty):
        candidates, devotion = self.candidates(u, group, k), self.devotion(u)
        by_taste, by_trust = self.weights(u, group, candidates)
        plain, own = (by_taste + by_trust) @ self.vote * ~self.rated[u], self.rated[u]
        odds = self.pace / (1 - self.pace) * np.exp(-2 * devotion.max() ** 2)
        length, lift = np.linalg.norm(plain), 1 + odds * self.heat
        lift = lift * (length / np.linalg.norm(plain * lift) if length else 1)
        trending = 15 * odds * (length + 0.05) * self.trend * ~own
        popular = self.fade[u] * self.approval / len(self.r) * lift
        votes = np.where(
            own, 0.2 * (length + 0.05) * self.vote[u], plain * lift + trending + popular
        )
        usual, above = self.taste(u, candidates)
        above = np.where(own, self.r[u] - usual, above)
        voice = 100 * (1 + min(self.n[u], 100)) ** -0.8 / np.sqrt(length + 0.05)
        power = (1 + 3 * self.pace) * (1 - self.fade[u])
        liking = (2 / (1 + np.exp(-10 * above / self.span))) ** power
        kind = np.exp(3 * ((self.kinds * devotion).max(1) - devotion.max()))
        fame = (1.0 + self.c) ** (-0.15 * (1 - self.fade[u]) - novelty)
        faint = (plain * lift).max() < 0.1 * (popular + trending).max()
        return {
            "usual": usual,
            "above": above,
            "votes": votes,
            "early": voice * (plain * lift + trending) ** 2,  # what picks the shortlist
            "relevance": voice * votes**2 * fame * liking * kind,
            "trusting": by_trust.any() and not by_taste.any(),
            "basis": "ratings"
            if by_taste.any()
            else "trust"
            if by_trust.any() and not faint
            else "popularity",
        }

    def group(self, group, k=250, novelty=0):
        """Tables over the whole catalog, under the strategy `average`."""
        each = [self.member(u, group, k, novelty) for u in group]
        t = {name: np.array([one[name] for one in each]) for name in each[0]}
        t["p"] = p = (t["usual"][:, None] + t["above"]).clip(self.low, self.high)
        say = (self.correlation(group) + 1) / (self.n[group] + 2)
        trust = self.trust[group] * ~np.isin(np.arange(len(self.r)), group)
        total = trust @ self.rated
        heard = (trust @ np.nan_to_num(self.r) + 0.5 * p) / (total + 0.5)
        inside, speak = say @ p / say.sum(), say[:, None] * (total > 0)
        outside = np.where(
            speak.any(0), (speak * heard).sum(0) / np.maximum(speak.sum(0), EPSILON), inside
        )
        high = p > self.m + self.excess / np.maximum(self.c, 1) + EPSILON
        sides = [(p * side).sum(0) / np.maximum(side.sum(0), 1) for side in (high, ~high)]
        balance = (sides[0] - sides[1]) / (self.span + 1) * (high.any(0) & ~high.all(0))
        t["rating"] = inside + balance * (outside - inside)
        parts, known = t["relevance"].copy(), self.n[group] > 0
        if known.any() and not known.all():
            best = np.sort(parts, 1)[:, -10:].sum(1)
            times = np.where(
                t["trusting"], np.clip(0.4 / max(t["votes"][known].max(), EPSILON), 1, 2.5), 1
            )
            ceiling = times * best[known].max() / np.maximum(best, 1e-300)
            parts *= np.where(known, 1, np.minimum(ceiling, 1))[:, None]
        objection = 3 * np.minimum(t["above"] * self.rated[group], 0).sum(0)
        t["score"] = parts.sum(0) * np.exp((6 * (t["rating"] - p.mean(0)) + objection) / self.span)
        poor = (p < min((self.low + self.high) / 2, self.m) - EPSILON) & (t["above"] < 0)
        t["enjoyed"] = t["relevance"] * ~(poor | (t["above"] < -0.2 * self.span))
        return t

    def shortlist(self, group, early):
        """The items that votes put forward for the first places."""
        early = early * ~self.rated[group].any(0)
        lists = [(early.sum(0), 100), *((own, 15) for own in early)]
        return np.any(
            [(one > 0) & (one >= np.sort(one)[-size] * (1 - EPSILON)) for one, size in lists], 0
        )

    def correlation(self, group):
        """NGR's: the number of each member's items on which they side with the virtual user."""
        size = self.n[group, None] * self.rated[group]
        virtual = np.nansum(size * self.r[group], 0) / np.maximum(size.sum(0), 1)
        likes = virtual >= virtual.sum() / max(size.any(0).sum(), 1) - EPSILON
        return (self.rated[group] & (self.liked[group] == likes)).sum(1)


def solve(matrix, target):
    """At most 12 steps of conjugate gradients, until a hundredth of the squared error is left."""
    found, left, ways = 0 * target, target, []
    while len(ways) < 12 and left @ left > max(0.01 * target @ target, 1e-20):
        way = left - sum((left @ matrix @ old) * old for old in ways)
        ways.append(way / np.sqrt(way @ matrix @ way))
        found = found + (ways[-1] @ left) * ways[-1]
        left = target - matrix @ found
    return found
